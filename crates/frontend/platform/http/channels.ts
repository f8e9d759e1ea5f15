// The diagnostics channels that tools for tracing listen to.

import { type Channel, channel } from "../node/diagnostics_channel.ts";

export const requestCreated: Channel = channel("http.client.request.created");
export const requestSent: Channel = channel("http.client.request.start");
export const requestFailed: Channel = channel("http.client.request.error");
export const responseReceived: Channel = channel("http.client.response.finish");

export const requestReceived: Channel = channel("http.server.request.start");
export const responseCreated: Channel = channel("http.server.response.created");
export const responseSent: Channel = channel("http.server.response.finish");
