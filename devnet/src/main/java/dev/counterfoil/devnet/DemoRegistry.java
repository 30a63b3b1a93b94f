package dev.counterfoil.devnet;

import static dev.counterfoil.devnet.Devnet.usd;
import static java.time.Duration.ofDays;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Json;
import java.util.Map;

/** The part of the demo story that is written in the registries: who else registered, and what raters claimed. */
record DemoRegistry(Devnet chain, DemoSite site, Timeline timeline) {
    /** An agent that is all that a registration can be, short of paying: named, and selling behind x402. */
    Registration seller(Wallet owner, String name) {
        String endpoint = site.paywall("/" + name + "/orders", owner.address());
        return chain.registerUri(owner, inline(name, Map.of("x402", endpoint)));
    }

    /** Seven registrations that never pay. Each gets one step further than the one before. */
    void bystanders() {
        register(100, "blank", "");
        register(90, "vanished", site.url("/vanished/agent.json"));
        register(75, "parked", site.page("/parked", "Coming soon"));
        register(60, "silent", inline("silent", Map.of()));
        register(50, "closed", inline("closed", Map.of("web", site.url("/closed"))));
        var brochure = Registration.file("brochure", Map.of("web", site.page("/brochure", "Brochure")));
        register(35, "brochure", site.json("/brochure/agent.json", brochure));
        timeline.at(ofDays(10), () -> seller(chain.wallet("newcomer"), "newcomer"));
    }

    /** The customer pays the agent, and cites that payment. */
    void honestReview(Registration agent, Wallet customer) {
        timeline.at(ofDays(14), () -> {
            Mined payment = customer.pays(agent.owner(), usd("5"));
            agent.ratedBy(customer, 95, "quality", citing(payment, agent, customer, 95));
        });
    }

    /** The rater cites a real payment to someone else as one to the agent, whose owner objects. */
    void falseReview(Registration agent) {
        Wallet rival = chain.wallet("rival");
        timeline.at(ofDays(11), () -> {
            chain.mint(rival, usd("1"));
            Mined payment = rival.pays(chain.wallet("elsewhere"), usd("1"));
            agent.ratedBy(rival, 5, "quality", citing(payment, agent, rival, 5))
                    .answeredBy(agent.owner(), Document.inline(Map.of("response", "This client never paid us.")));
        });
    }

    /** Its file is intact, and says nothing of a payment. */
    void plainReview(Registration agent) {
        Wallet visitor = chain.wallet("visitor");
        timeline.at(ofDays(8), () -> agent.ratedBy(visitor, 80, "uptime", Document.inline(review(agent, visitor, 80))));
    }

    /** Its file is no longer where the feedback says. */
    void lostReview(Registration agent) {
        var lost = new Document(site.url("/reviews/lost.json"), Abi.keccak("a file that nobody kept"));
        timeline.at(ofDays(7), () -> agent.ratedBy(chain.wallet("forgetful"), 70, "quality", lost));
    }

    void withdrawnReview(Registration agent) {
        Wallet hasty = chain.wallet("hasty");
        timeline.at(ofDays(4), () -> agent.ratedBy(hasty, 10, "quality", Document.NONE)
                .revoke());
    }

    private void register(int daysAgo, String owner, String uri) {
        timeline.at(ofDays(daysAgo), () -> chain.registerUri(chain.wallet(owner), uri));
    }

    private static String inline(String name, Map<String, String> services) {
        return Document.inline(Registration.file(name, services)).uri();
    }

    private Document citing(Mined payment, Registration agent, Wallet client, int value) {
        ObjectNode file = review(agent, client, value);
        file.putObject("proofOfPayment")
                .put("fromAddress", client.toString())
                .put("toAddress", agent.owner().toString())
                .put("chainId", Long.toString(Devnet.CHAIN_ID))
                .put("txHash", payment.hash().hex());
        return Document.inline(file);
    }

    private ObjectNode review(Registration agent, Wallet client, int value) {
        return Json.MAPPER
                .createObjectNode()
                .put("agentRegistry", account(Devnet.IDENTITY))
                .put("agentId", agent.id())
                .put("clientAddress", account(client.address()))
                .put("createdAt", chain.blocks().now().toString())
                .put("value", value)
                .put("valueDecimals", 0);
    }

    private static String account(Address address) {
        return "eip155:" + Devnet.CHAIN_ID + ":" + address;
    }
}
