// Asking the server. A failure is an Error whose message is for the user.

/** Without the fields that are null. A list repeats its name. */
export function queryOf(fields) {
  const pairs = Object.entries(fields).flatMap(([name, value]) => [value ?? []].flat().map((it) => [name, it]));
  return new URLSearchParams(pairs);
}

function unanswered() {
  const error = Object.assign(new Error("The server does not answer. Is azrun serve still running?"), { offline: true });
  dispatchEvent(new CustomEvent("unanswered", { detail: error }));
  return error;
}

async function request(path, body, signal) {
  const headers = { "Content-Type": "application/json" };
  const options = body ? { method: "POST", headers, body: JSON.stringify(body) } : {};
  const response = await fetch(`api/${path}`, { ...options, signal }).catch((error) => {
    throw signal?.aborted ? error : unanswered();
  });
  if (response.ok) return response;
  const text = await response.text();
  const { error, line } = response.status === 400 && text[0] === "{" ? JSON.parse(text) : { error: text };
  throw Object.assign(new Error(error), { line });
}

export const ask = async (path, body, query) => (await request(query ? `${path}?${queryOf(query)}` : path, body)).json();
export const askText = async (path, body) => (await request(path, body)).text();

/** Yields each reading of a search as it arrives. Aborting the signal stops the search. */
export async function* search(body, signal) {
  const response = await request("search", body, signal);
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let part = await reader.read(); !part.done; part = await reader.read()) {
    const lines = (rest + part.value).split("\n");
    rest = lines.pop();
    for (const reading of lines.map((line) => JSON.parse(line))) {
      if (reading.error) throw new Error(reading.error);
      yield reading;
    }
  }
}
