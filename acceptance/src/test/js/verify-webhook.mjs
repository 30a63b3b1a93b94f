// Verifies a webhook as its receiver would, with the Standard Webhooks library, and prints its payload.
import { Webhook } from "standardwebhooks";

const [secret, headers, body] = process.argv.slice(2);
const payload = new Webhook(secret).verify(Buffer.from(body, "base64").toString(), JSON.parse(headers));
console.log(JSON.stringify(payload));
