// A JSON service that keeps notes in memory.
//
//   tsirc run examples/notes.ts 8080
//   curl -d 'Buy milk' localhost:8080/notes
//   curl localhost:8080/notes/1

import { createServer, type IncomingMessage } from "node:http";

interface Note {
  id: number;
  text: string;
}

type Answer = [status: number, body: unknown];

const LONGEST_NOTE = 10_000;
const notes: Note[] = [];

async function addNote(request: IncomingMessage): Promise<Answer> {
  let text = "";
  for await (const piece of request.setEncoding("utf8")) {
    text += piece;
    if (text.length > LONGEST_NOTE) return [413, { error: "The note is too long" }];
  }
  const note = { id: notes.length + 1, text };
  notes.push(note);
  return [201, note];
}

async function answer(request: IncomingMessage): Promise<Answer> {
  const route = `${request.method} ${request.url}`;
  if (route === "POST /notes") return addNote(request);
  if (route === "GET /notes") return [200, notes];
  const note = notes[Number(/^GET \/notes\/(\d+)$/.exec(route)?.[1]) - 1];
  return note ? [200, note] : [404, { error: "There is no such note" }];
}

const server = createServer(async (request, response) => {
  // Reading a body fails if the client goes away in the middle of it.
  const [status, body] = await answer(request).catch((error: Error): Answer => [400, { error: error.message }]);
  response.statusCode = status;
  response.setHeader("Content-Type", "application/json").end(`${JSON.stringify(body)}\n`);
});

server.listen(Number(process.argv[2] ?? 8080), "127.0.0.1", () => console.log("Listening on", server.address()));
process.once("SIGTERM", () => server.close());
