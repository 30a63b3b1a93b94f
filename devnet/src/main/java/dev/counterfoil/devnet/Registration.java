package dev.counterfoil.devnet;

import static dev.counterfoil.devnet.Devnet.IDENTITY;
import static dev.counterfoil.devnet.Devnet.REPUTATION;
import static dev.counterfoil.devnet.Devnet.VALIDATION;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.counterfoil.core.value.Bytes32;
import dev.counterfoil.core.value.Json;
import java.util.Map;

/** An agent in the ERC-8004 identity registry. Its owner of the moment sends the changes. */
public final class Registration {
    private static final Bytes32 DOMAIN = Key.domain("ERC8004IdentityRegistry", "1", IDENTITY);
    private static final Bytes32 CONSENT =
            Abi.keccak("AgentWalletSet(uint256 agentId,address newWallet,address owner,uint256 deadline)");

    private final Devnet chain;
    private final long id;
    private final Mined registered;
    private volatile Wallet owner;

    Registration(Devnet chain, Wallet owner, Mined registered) {
        this.chain = chain;
        this.owner = owner;
        this.registered = registered;
        id = Abi.number(registered.topic("Registered(uint256,string,address)", 1))
                .longValueExact();
    }

    /** A {@code data:} URI that holds a registration file with this name. */
    public static String uriNaming(String name) {
        return Document.inline(file(name, Map.of())).uri();
    }

    /** A registration file, with an endpoint for each service name. */
    public static ObjectNode file(String name, Map<String, String> endpoints) {
        var file = Json.MAPPER
                .createObjectNode()
                .put("type", "https://eips.ethereum.org/EIPS/eip-8004#registration-v1")
                .put("name", name)
                .put("description", "An agent on the local chain")
                .put("x402Support", true)
                .put("active", true);
        var services = file.putArray("services");
        endpoints.forEach(
                (service, url) -> services.addObject().put("name", service).put("endpoint", url));
        return file;
    }

    public long id() {
        return id;
    }

    public Wallet owner() {
        return owner;
    }

    /** The transaction that registered it. */
    public Mined registered() {
        return registered;
    }

    public Mined setUri(String uri) {
        return owner.calls(IDENTITY, "setAgentURI(uint256,string)", id, uri);
    }

    /** The new wallet signs its consent, so it needs a key. */
    public Mined setWallet(Wallet wallet) {
        long deadline = chain.blocks().now().getEpochSecond() + 240;
        var consent = wallet.key().sign(DOMAIN, Abi.hash(CONSENT, id, wallet, owner, deadline));
        return owner.calls(
                IDENTITY, "setAgentWallet(uint256,address,uint256,bytes)", id, wallet, deadline, consent.packed());
    }

    public Mined unsetWallet() {
        return owner.calls(IDENTITY, "unsetAgentWallet(uint256)", id);
    }

    /** The receiver does nothing, and the agent's wallet is cleared. */
    public Mined transferTo(Wallet receiver) {
        Mined transfer = owner.calls(IDENTITY, "transferFrom(address,address,uint256)", owner, receiver, id);
        owner = receiver;
        return transfer;
    }

    /** Feedback of a whole number, with no document. */
    public Mined ratedBy(Wallet client, long value, String tag) {
        return ratedBy(client, value, tag, Document.NONE).given();
    }

    public Feedback ratedBy(Wallet client, long value, String tag, Document file) {
        String giveFeedback = "giveFeedback(uint256,int128,uint8,string,string,string,string,bytes32)";
        Mined given = client.calls(REPUTATION, giveFeedback, id, value, 0, tag, "", "", file.uri(), file.hash());
        String logged = given.receipt().requiredAt("/logs/0/data").asText();
        return new Feedback(id, client, Abi.number(Abi.word(logged, 0)).longValueExact(), given);
    }

    /** Two transactions: the owner asks, and the validator answers from 0 to 100. Returns the answer. */
    public Mined validatedBy(Wallet validator, int response) {
        Bytes32 request = Abi.hash(id, validator, chain.blocks().head());
        owner.calls(VALIDATION, "validationRequest(address,uint256,string,bytes32)", validator, id, "", request);
        return validator.calls(
                VALIDATION,
                "validationResponse(bytes32,uint8,string,bytes32,string)",
                request,
                response,
                "",
                Document.NONE.hash(),
                "");
    }
}
