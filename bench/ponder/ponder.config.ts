import { createConfig } from "ponder";
import { parseAbi } from "viem";

const blocks = { chain: "base", startBlock: Number(process.env.FIRST_BLOCK), endBlock: Number(process.env.LAST_BLOCK) } as const;

export default createConfig({
  // Ponder paces each URL by itself, starting slowly. Naming the one node many times lifts that limit.
  chains: { base: { id: 8453, rpc: Array.from({ length: 100 }, (_, i) => `${process.env.NODE_URL}/${i}`) } },
  contracts: {
    Usdc: {
      ...blocks,
      address: "0x833589fcd6edb6e08f4c7c32d4f71b54bda02913",
      abi: parseAbi(["event Transfer(address indexed from, address indexed to, uint256 value)"]),
    },
    Identity: {
      ...blocks,
      address: "0x8004a169fb4a3325136eb29fa0ceb6d2e539a432",
      abi: parseAbi([
        "event Transfer(address indexed from, address indexed to, uint256 indexed agent)",
        "event Registered(uint256 indexed agent, string uri, address indexed owner)",
        "event MetadataSet(uint256 indexed agent, string indexed keyHash, string key, bytes value)",
      ]),
    },
    Reputation: {
      ...blocks,
      address: "0x8004baa17c55a88189ae136b182e5fda19de9b63",
      abi: parseAbi([
        "event NewFeedback(uint256 indexed agent, address indexed client, uint64 index, int128 value, uint8 decimals, string indexed tagHash, string tag1, string tag2, string endpoint, string uri, bytes32 hash)",
      ]),
    },
  },
});
