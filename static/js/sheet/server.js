import { config } from "./config.js";

const TIMEOUT = 20_000;

/** `state` is "offline", "login" or "refused". */
export class Trouble extends Error {
  constructor(state, reason = "") {
    super(reason);
    this.state = state;
  }
}

// Logging in again changes the token, so it is read for each request.
export const csrfToken = () => document.cookie.match(/(?:^|; )csrftoken=([^;]*)/)?.[1] ?? "";

export async function post(address, body) {
  const response = await fetch(address, {
    method: "POST",
    headers: { Accept: "application/json", "Content-Type": "application/json", "X-CSRFToken": csrfToken() },
    body: JSON.stringify({ owner: config.owner, ...body }),
    signal: AbortSignal.timeout(TIMEOUT),
  }).catch(() => null);
  if (!response || response.status >= 500) throw new Trouble("offline");
  if (response.status === 401 || response.status === 403) throw new Trouble("login");
  const answer = await response.json().catch(() => null);
  if (response.ok && !answer) throw new Trouble("offline");
  if (!response.ok) throw new Trouble("refused", answer?.error ?? config.text.noAccess);
  return answer;
}
