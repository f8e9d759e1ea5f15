// Headers, requests, responses and forms, with no network.
async function attempt(work: () => unknown): Promise<void> {
  try {
    console.log(await work());
  } catch (error: any) {
    console.log(error.name, JSON.stringify(error.message), error.cause?.message);
  }
}

const headers = new Headers([["B", " 1 "], ["b", "2"], ["Set-Cookie", "x"], ["set-cookie", "y"], ["a", "0"]]);
console.log(headers, [...headers], headers.getSetCookie());
await attempt(() => headers.set("a", "1\r\nInjected: 1"));
await attempt(() => headers.append("a b", "1"));
await attempt(() => new Response("", { statusText: "OK\r\nInjected: 1" }));
await attempt(() => Response.redirect("http://localhost/").headers.set("a", "1"));
await attempt(() => new Request("http://user:secret@localhost/"));
await attempt(() => new Request("/relative"));
await attempt(() => new Request("http://localhost/", { body: "a" }));

const controller = new AbortController();
const first = new Request("http://localhost/a b", { method: "post", body: '{"a":1}', signal: controller.signal });
const second = new Request(first.clone(), { redirect: "manual" });
controller.abort();
console.log(second, await second.json(), first.bodyUsed, second.bodyUsed);
await attempt(() => second.text());

const response = Response.json([1], { status: 201 });
console.log(response, await response.clone().blob(), await response.body!.getReader().read());
await attempt(() => response.clone());

const form = new FormData();
form.append("text", "a\nb");
form.append('odd"\r\n', new File(["\r\n--"], 'é".txt', { type: "x/y" }));
const encoded = new Response(form);
console.log(JSON.stringify((await encoded.clone().text()).replace(/\d{12}/g, "N")));
for (const [name, value] of (await encoded.formData()) as any) console.log([name, value.name, await (value.text?.() ?? value)]);
await attempt(() => new Response(new URLSearchParams("a=1&a=é")).formData());
const multipart = { headers: { "content-type": "multipart/form-data; boundary=b" } };
await attempt(() => new Response('--b\r\nContent-Disposition: form-data; name="a"\r\n\r\ncut', multipart).formData());

const blobUrl = URL.createObjectURL(new Blob(["abcd"]));
await attempt(async () => (await fetch("data:text/plain;base64,aGk")).text());
await attempt(async () => (await fetch(blobUrl, { headers: { range: "bytes=1-2" } })).text());
await attempt(() => fetch("data:,a", { integrity: "sha256-wrong" }));
await attempt(() => fetch("unknown:"));
