"""The phases that set us beside the peer and the floor. Each returns its figures."""

from tests.bench.load import sides
from tests.bench.load.meter import ByteCounter

TABLES = 100
GAME_ACTIONS = 180
"""About the length of a game. Measuring begins with tables of every age up to this."""
LIGHT_RATE = 100
SHARE_OF_PEER = 0.7


def cpu(pace):
    """CPU and latency. Ours and the peer's take turns, since a machine's speed drifts."""
    with (
        sides.peer(postgres=True) as peer,
        peer.generator() as theirs,
        sides.ours() as ours,
        ours.generator() as own,
        sides.echo(tuned=False) as echo,
        echo.generator() as calls,
        sides.echo(tuned=True) as tuned_echo,
        tuned_echo.generator() as tuned_calls,
    ):
        both = {"peer": theirs, "ours": own}
        for generator in both.values():
            generator.order("open", tables=TABLES, spread=round(GAME_ACTIONS * min(pace, 1)))
        floors = {"echo": calls, "echo_tuned": tuned_calls}
        for generator in floors.values():
            generator.play(1)
        saturated = _in_turns(both | floors, 4 * pace)
        light = _in_turns(both, 3 * pace, LIGHT_RATE)
        busy = _in_turns(both, 3 * pace, SHARE_OF_PEER * saturated["peer"]["rate"])
        curves = {"peer": [light["peer"], busy["peer"]], "ours": [light["ours"], busy["ours"]]}
        for name, shares in {"peer": (0.9,), "ours": (0.3, 0.5, 0.7, 0.9)}.items():
            rates = (share * saturated[name]["rate"] for share in shares)
            curves[name] += [both[name].play(4 * pace, rate) for rate in rates]
    with sides.peer(postgres=False) as peer, peer.generator() as theirs:
        theirs.order("open", tables=TABLES, spread=GAME_ACTIONS)
        saturated["peer_memory"] = theirs.play(6 * pace)
        light["peer_memory"] = theirs.play(5 * pace, LIGHT_RATE)
    return {"saturated": saturated, "light": light, "busy": busy, "curves": curves}


def _in_turns(generators, seconds, rate=0):
    samples = {name: [] for name in generators}
    for _ in range(3):
        for name, generator in generators.items():
            samples[name].append(generator.sample("play", seconds=seconds, rate=rate))
    return {name: sides.figures(taken) for name, taken in samples.items()}


def traffic(pace):
    """Bytes to clients, from the first connection on. The peer's do not depend on its store."""
    contenders = {
        "ours": sides.ours(),
        "peer": sides.peer(postgres=False),
        "peer_patches": sides.peer(postgres=False, patches=True),
    }
    sent = {}
    for name, contender in contenders.items():
        with contender as side, ByteCounter(side.port) as wire, side.generator(wire.port) as load:
            load.order("open", tables=4, spread=0)
            actions = 0
            while actions < 4 * 2 * GAME_ACTIONS * pace:
                actions += len(load.order("play", seconds=1, rate=0)["latencies"])
            sent[name] = wire.total / actions
    return sent
