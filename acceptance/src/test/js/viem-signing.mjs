// The signer's benchmark peer: viem signing EIP-3009 authorizations for SECONDS, with nothing checked, sent or stored.
import { randomBytes } from "node:crypto";
import { toHex } from "viem";
import { generatePrivateKey, privateKeyToAccount } from "viem/accounts";

const account = privateKeyToAccount(generatePrivateKey());
const to = privateKeyToAccount(generatePrivateKey()).address;
const domain = { name: "USD Coin", version: "2", chainId: 31337, verifyingContract: to };
const types = {
    TransferWithAuthorization: [
        { name: "from", type: "address" },
        { name: "to", type: "address" },
        { name: "value", type: "uint256" },
        { name: "validAfter", type: "uint256" },
        { name: "validBefore", type: "uint256" },
        { name: "nonce", type: "bytes32" },
    ],
};

/** @param {number} seconds */
async function signaturesIn(seconds) {
    const end = performance.now() + 1000 * seconds;
    let signed = 0;
    for (; performance.now() < end; signed++) {
        const validBefore = BigInt(Math.floor(Date.now() / 1000) + 60);
        const nonce = toHex(randomBytes(32));
        const message = { from: account.address, to, value: 10_000n, validAfter: 0n, validBefore, nonce };
        await account.signTypedData({ domain, types, primaryType: "TransferWithAuthorization", message });
    }
    return signed;
}

await signaturesIn(2);
console.log(await signaturesIn(Number(process.argv[2])));
