// Verifies a Pass as a seller would, from the published keys alone, and prints its claims.
import { createRemoteJWKSet, jwtVerify } from "jose";

const [keysUrl, issuer, jws] = process.argv.slice(2);
const keys = createRemoteJWKSet(new URL(keysUrl));
const { payload } = await jwtVerify(jws, keys, { issuer, algorithms: ["EdDSA"], typ: "counterfoil-pass+jwt" });
console.log(JSON.stringify(payload));
