// Streams a message with a vendor's SDK, which finds its URL and key in the environment, and prints each piece at once.
import Anthropic from "@anthropic-ai/sdk";

const stream = new Anthropic().messages.stream({ model: "mock", max_tokens: 16, messages: [{ role: "user", content: "Hi" }] });
stream.on("text", (text) => console.log(text));
console.log((await stream.finalMessage()).stop_reason);
