// node server.js CONFIG, where CONFIG is JSON: {port, board, postgres, patches}.
const { Server: Listener } = require("node:net");
const { PostgresStore } = require("bgio-postgres");
const { Server } = require("boardgame.io/server");
const { cluedo } = require("./game");

const { port, board, postgres, patches } = JSON.parse(process.argv[2]);

// boardgame.io takes no host, and would listen on every interface.
const listen = Listener.prototype.listen;
Listener.prototype.listen = function (_, done) {
  return listen.call(this, port, "127.0.0.1", done);
};

const pool = { min: 10, max: 10 };
const db = postgres ? new PostgresStore(postgres, { logging: false, pool }) : undefined;
Server({ games: [cluedo(board, patches)], db, origins: false }).run(port);
