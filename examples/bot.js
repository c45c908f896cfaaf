// A bot that speaks version 1 of the protocol in docs/own-bots.md. It needs nothing but Node.
// It asks for an even share, sends its bees to the flowers with most points, and plays half of its tokens.
const COLOURS = ["white", "yellow", "lilac"];
let game;

const size = (group) => Object.values(group).reduce((sum, count) => sum + count, 0);
const part = (group, parts) =>
  Object.fromEntries(Object.entries(group).map(([token, count]) => [token, Math.floor(count / parts)]));

function bestFreeFlower({ flowers, season }) {
  const cards = season.map((id) => game.ruleset.cards.find((card) => card.id === id));
  const seasonal = cards.flatMap((card, index) => (card ? [{ ...card, id: `season-${index + 1}` }] : []));
  const free = [...seasonal, ...game.ruleset.flowers].filter(({ id }) => !Object.hasOwn(flowers, id));
  const worth = ({ kind, points = 3 }) => (kind === "direct" ? points : points / 2);
  return free.sort((a, b) => worth(b) - worth(a))[0]?.id;
}

function choose(position) {
  const { step, dice, sky, proposal, piles, done, players, flowers, yields } = position;
  const me = players[game.seat];
  const share = part(sky, players.length - done.length);
  switch (step) {
    case "assign":
      return { move: step, honey: Math.min(...dice), workers: Math.max(...dice) };
    case "propose":
    case "cut":
      return { move: step, group: share };
    case "respond": {
      if (size(proposal.group) <= size(share) + 2) return { move: "pass" };
      const [token, count] = Object.entries(proposal.group).find(([, count]) => count > 0);
      return { move: "trim", group: { ...proposal.group, [token]: count - 1 } };
    }
    case "choose":
      return { move: step, pile: size(piles[1]) > size(piles[0]) ? 1 : 0 };
    case "work": {
      const from = me.puddle ? "puddle" : me.hive && me.workers ? "hive" : null;
      const to = bestFreeFlower(position);
      return from && to ? { move: "place", from, to } : { move: "pass" };
    }
    case "fist":
      return { move: step, group: part(Object.fromEntries(COLOURS.map((colour) => [colour, me[colour]])), 2) };
    case "leave": {
      const from = Object.keys(flowers).find((flower) => flowers[flower] === game.seat);
      return { move: step, from, to: yields[from] > 0 ? "hive" : "puddle" };
    }
  }
}

// It has nothing to do while it waits, and blocking calls are quicker than streams.
import("node:fs").then(({ readSync, writeSync }) => {
  const answer = (message) => writeSync(1, `${JSON.stringify(message)}\n`);
  const [chunk, decoder] = [new Uint8Array(2 ** 16), new TextDecoder()];
  let unfinished = "";
  for (let length; (length = readSync(0, chunk)); ) {
    const lines = (unfinished + decoder.decode(chunk.subarray(0, length), { stream: true })).split("\n");
    unfinished = lines.pop();
    for (const message of lines.map((line) => JSON.parse(line))) {
      if (message.type === "hello") answer({ protocol: 1 });
      if (message.type === "game") game = message;
      if (message.type === "turn") answer({ ...choose(message.position), seat: game.seat });
    }
  }
});
