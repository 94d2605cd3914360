// Requests to the server, which keeps a copy of this tab's history for as long as it has room.

import { Signal } from "./signal.js";
import { welcome } from "./state.js";

/** @import { Fault, Welcome } from "./types.js" */

const HEARTBEAT_MS = 1500;

export const isReachable = new Signal(true);
/** The server's name for this tab, or nothing once the server has stopped or forgotten it. */
export const tab = new Signal("");

/** The server no longer has this tab. */
export class Lost extends Error {}

/** The server refused, or gave up. */
export class Refusal extends Error {
  /** @param {Fault} fault */
  constructor({ message, gave_up }) {
    super(message);
    this.gave_up = gave_up;
  }
}

/** @type {(most: number) => Refusal} */
export const tooLarge = (most) =>
  new Refusal({ message: `this is larger than the page's limit of ${(most / 2 ** 20).toFixed(1)} MB`, gave_up: null });

export const stopped = () =>
  new Refusal({ message: "the server has stopped, so try this again when it is back", gave_up: null });

/** @type {(path: string, body?: string) => Promise<Response>} */
async function post(path, body) {
  const from = tab.value;
  const response = await fetch(path, { method: "POST", body }).catch(() => null);
  isReachable.value = response !== null;
  if (response === null || response.status === 410) {
    if (tab.value === from) tab.value = "";
    throw new Lost();
  }
  if (!response.ok) throw new Refusal({ message: await response.text(), gave_up: null });
  return response;
}

/**
 * Asks something of this tab's part of the server.
 * @type {(verb: string, request: object) => Promise<ArrayBuffer>}
 */
export async function call(verb, request) {
  if (!tab.value || !welcome.value) throw new Lost();
  const body = JSON.stringify(request);
  // A browser may take a refusal in mid-upload for a broken connection.
  if (body.length > welcome.value.most_bytes) throw tooLarge(welcome.value.most_bytes);
  const response = await post(`api/tabs/${tab.value}/${verb}`, body);
  return response.arrayBuffer().catch(() => {
    tab.value = "";
    throw new Lost();
  });
}

/** @type {(bytes: ArrayBuffer) => any} */
export const parsed = (bytes) => JSON.parse(new TextDecoder().decode(bytes));

/** @type {(base64: string) => Uint8Array<ArrayBuffer>} */
export function decoded(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return bytes;
}

/** @type {() => Promise<void>} */
export const heartbeat = () => new Promise((resolve) => setTimeout(resolve, HEARTBEAT_MS));

/** @type {() => Promise<Welcome>} */
export async function openTab() {
  /** @type {Welcome} */
  const greeting = await (await post("api/tabs")).json();
  welcome.value = greeting;
  tab.value = greeting.tab;
  return greeting;
}

/** Notices a server that stops while the page is idle, and tells the server when the page closes. */
export async function keepInTouch() {
  addEventListener("pagehide", () => tab.value && navigator.sendBeacon(`api/tabs/${tab.value}/close`));
  for (;;) {
    await heartbeat();
    await post("api/ping").catch(() => {});
  }
}
