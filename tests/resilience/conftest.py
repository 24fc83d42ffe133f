from tests.support.stage import apis, stage  # noqa: F401
