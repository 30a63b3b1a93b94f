package dev.counterfoil.devnet;

/** One entry in the ERC-8004 reputation registry. Its index counts from 1 for each agent and client. */
public record Feedback(long agentId, Wallet client, long index, Mined given) {
    public Mined revoke() {
        return client.calls(Devnet.REPUTATION, "revokeFeedback(uint256,uint64)", agentId, index);
    }

    /** Anyone may respond, any number of times. */
    public Mined answeredBy(Wallet responder, Document response) {
        String appendResponse = "appendResponse(uint256,address,uint64,string,bytes32)";
        return responder.calls(
                Devnet.REPUTATION, appendResponse, agentId, client, index, response.uri(), response.hash());
    }
}
