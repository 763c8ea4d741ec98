// node load.js TABLES memory|flatfile SECONDS DATA_DIR: starts server.js, plays, prints one JSON line.
const { fork } = require('node:child_process');
const { once } = require('node:events');
const { readFileSync } = require('node:fs');
const { setTimeout: sleep } = require('node:timers/promises');
const { Client, LobbyClient } = require('boardgame.io/client');
const { SocketIO } = require('boardgame.io/multiplayer');
const { game, lowest, SEATS } = require('./game');

const [, , tablesArg, store, secondsArg, dataDir] = process.argv;
const [tables, seconds] = [Number(tablesArg), Number(secondsArg)];
// As long as the matches that our node plays.
const ROUNDS = 5;

const fresh = () => ({ latencies: [], bytes: 0 });
let tally = fresh();

function fail(reason) {
  console.error(reason);
  process.exit(1);
}

function cpuMs(pid) {
  const fields = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ').pop().split(' ');
  return (Number(fields[11]) + Number(fields[12])) * 10; // user + system, in ticks of 10 ms
}

function stolenMs() {
  return readFileSync('/proc/stat', 'utf8').split(/\s+/)[8] * 10;
}

function peakMib(pid) {
  return readFileSync(`/proc/${pid}/status`, 'utf8').match(/VmHWM:\s*(\d+)/)[1] / 1024;
}

class Table {
  constructor(server) {
    this.server = server;
    this.lobby = new LobbyClient({ server });
    this.clients = [];
  }

  // Resolves, with the time, when the last of the five clients holds state `id`.
  reach(id) {
    return new Promise((resolve) => (this.awaited = { id, resolve, seats: new Set() }));
  }

  connect(seat, matchID, credentials) {
    const socketOpts = { transports: ['websocket'], forceNew: true, reconnection: false };
    const multiplayer = SocketIO({ server: this.server, socketOpts });
    const client = Client({ game, multiplayer, matchID, credentials, playerID: `${seat}`, debug: false });
    client.subscribe((state) => {
      const { id, resolve, seats } = this.awaited;
      if (state?._stateID === id && seats.add(seat).size === 5) resolve(performance.now());
    });
    client.start();
    const { socket } = client.transport;
    socket.io.engine.on('data', (packet) => (tally.bytes += packet.length));
    for (const event of ['connect_error', 'disconnect']) socket.on(event, (why) => fail(`${event}: ${why}`));
    this.clients[seat] = client;
  }

  async newMatch() {
    const { matchID } = await this.lobby.createMatch(game.name, { numPlayers: 5, setupData: { rounds: ROUNDS } });
    const credentials = [];
    for (const seat of SEATS) {
      const player = { playerID: `${seat}`, playerName: `p${seat}` };
      credentials.push((await this.lobby.joinMatch(game.name, matchID, player)).playerCredentials);
    }
    const synced = this.reach(0);
    for (const seat of SEATS) {
      const client = this.clients[seat];
      if (!client) {
        this.connect(seat, matchID, credentials[seat]);
        continue;
      }
      // Keeps the connection, and asks for one sync where updateMatchID() would add a second.
      client.matchID = client.transport.matchID = matchID;
      client.updateCredentials(credentials[seat]);
    }
    await synced;
  }

  async play(deadline) {
    while (performance.now() < deadline) {
      const { ctx, _stateID } = this.clients[0].getState();
      if (ctx.gameover) {
        await this.newMatch();
        continue;
      }
      const client = this.clients[ctx.currentPlayer];
      const move = lowest(client.getState().G);
      const arrived = this.reach(_stateID + 1);
      const sent = performance.now();
      if (move) client.moves.play(...move);
      else client.moves.pass();
      const took = (await arrived) - sent;
      tally.latencies.push(took);
    }
  }
}

async function main() {
  setTimeout(fail, (seconds + 60) * 1000, 'timed out');
  const server = fork(`${__dirname}/server.js`, store === 'flatfile' ? [dataDir] : [], { stdio: ['ignore', 2, 2, 'ipc'] });
  const died = () => fail('the server ended early');
  server.on('exit', died);
  const [port] = await once(server, 'message');
  const all = Array.from({ length: tables }, () => new Table(`http://127.0.0.1:${port}`));
  for (const table of all) await table.newMatch();

  const sample = () => [performance.now(), cpuMs(server.pid), cpuMs(process.pid), stolenMs()];
  const deadline = performance.now() + seconds * 1000;
  const playing = Promise.all(all.map((table) => table.play(deadline))).catch(fail);
  await sleep(seconds * 400); // warm-up
  const measured = (tally = fresh());
  const before = sample();
  await sleep(Math.max(0, deadline - performance.now()));
  const [elapsed, serverCpu, loadCpu, stolen] = sample().map((value, i) => value - before[i]);
  tally = fresh();
  await playing; // a table that stalled ends the run with "timed out"

  const latencies = measured.latencies.sort((a, b) => a - b);
  const moves = latencies.length;
  if (!moves) fail('no move was measured');
  const round = (value, digits) => Number(value.toFixed(digits));
  console.log(JSON.stringify({
    peer: `boardgame.io ${require('boardgame.io/package.json').version} ${store}`,
    tables,
    rounds: ROUNDS,
    moves,
    moves_per_s: round((moves / elapsed) * 1000, 1),
    latency_p50_ms: round(latencies[Math.floor(moves * 0.5)], 2),
    latency_p99_ms: round(latencies[Math.floor(moves * 0.99)], 2),
    server_cpu_ms_per_move: round(serverCpu / moves, 3),
    load_cpu_ms_per_move: round(loadCpu / moves, 3),
    server_rss_mib: round(peakMib(server.pid), 1),
    bytes_per_move_per_client: Math.round(measured.bytes / moves / 5),
    stolen_cores: round(stolen / elapsed, 2),
  }));
  for (const table of all) for (const client of table.clients) client.transport.socket.off('disconnect');
  server.off('exit', died).on('exit', () => process.exit()).kill();
}

main().catch(fail);
