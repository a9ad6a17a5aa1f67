// A push service and its browsers in one. It checks each message's signature with Node's own cryptography, and decrypts
// it with http_ece, so it shares no code with Potluck. Usage: PORT

const crypto = require("node:crypto");
const http = require("node:http");
const { buffer } = require("node:stream/consumers");
const ece = require("../../../target/tools/node_modules/http_ece");

const origin = `http://127.0.0.1:${process.argv[2]}`;
const browsers = new Map();
const received = [];
let answer = { status: 201, headers: {} };

function subscribe({ name, key }) {
  const pair = crypto.createECDH("prime256v1");
  const p256dh = pair.generateKeys("base64url");
  const auth = crypto.randomBytes(16).toString("base64url");
  browsers.set(`/push/${name}`, { name, key, pair, auth });
  return { endpoint: `${origin}/push/${name}`, p256dh, auth };
}

/** RFC 8292. `key` is the one that the browser subscribed with. */
function isSignedBy(key, authorization) {
  const [, signed, claims, signature, named] = /^vapid t=([^.]+\.([^.]+))\.([^,]+), ?k=(.+)$/.exec(
    authorization,
  );
  const point = Buffer.from(key, "base64url");
  const [x, y] = [point.subarray(1, 33), point.subarray(33)].map((part) => part.toString("base64url"));
  const publicKey = { key: { kty: "EC", crv: "P-256", x, y }, format: "jwk", dsaEncoding: "ieee-p1363" };
  const { aud, exp, sub } = JSON.parse(Buffer.from(claims, "base64url"));
  const hoursLeft = (exp - Date.now() / 1000) / 3600;
  return (
    crypto.verify("sha256", Buffer.from(signed), publicKey, Buffer.from(signature, "base64url")) &&
    named === key &&
    aud === origin &&
    hoursLeft > 0 &&
    hoursLeft <= 24 &&
    Boolean(sub)
  );
}

function read({ name, key, pair, auth }, headers, body) {
  const text = ece.decrypt(body, {
    version: headers["content-encoding"],
    privateKey: pair,
    authSecret: auth,
  });
  return {
    to: name,
    is_signed: isSignedBy(key, headers.authorization),
    ttl: Number(headers.ttl),
    ...JSON.parse(text),
  };
}

const controls = {
  "/subscribe": subscribe,
  "/answer": (chosen) => (answer = chosen),
  "/received": () => received.splice(0),
};

const server = http.createServer(async (request, response) => {
  const body = await buffer(request);
  const control = controls[request.url];
  if (control) return response.end(JSON.stringify(control(JSON.parse(body))));
  received.push(read(browsers.get(request.url), request.headers, body));
  if (answer.status) response.writeHead(answer.status, answer.headers).end();
});
server.listen(Number(process.argv[2]), "127.0.0.1");
