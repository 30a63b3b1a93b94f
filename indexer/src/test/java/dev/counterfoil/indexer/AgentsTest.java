package dev.counterfoil.indexer;

import static dev.counterfoil.devnet.Devnet.usd;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.counterfoil.core.value.Json;
import dev.counterfoil.core.value.Untrusted;
import dev.counterfoil.devnet.Devnet;
import dev.counterfoil.devnet.Registration;
import dev.counterfoil.devnet.Wallet;
import dev.counterfoil.index.Agent;
import dev.counterfoil.index.Binding;
import dev.counterfoil.index.Binding.Role;
import dev.counterfoil.index.Exclusion;
import dev.counterfoil.index.Transfer;
import dev.counterfoil.platform.problem.Problem;
import io.quarkus.test.junit.QuarkusTest;
import java.util.List;
import org.junit.jupiter.api.Test;

@QuarkusTest
class AgentsTest extends IndexerTest {
    @Test
    void aWalletsPaymentsAreTheAgentsOnlyWhileItIsBound() {
        Wallet owner = funded();
        Wallet hot = funded();
        Registration registration = chain.register(owner, "Bound");
        hot.pays(chain.wallet(), usd("1"));
        long set = registration.setWallet(hot).block();
        hot.pays(chain.wallet(), usd("2"));
        long unset = registration.unsetWallet().block();
        hot.pays(chain.wallet(), usd("3"));
        owner.pays(hot, usd("4"));

        Agent.Registered agent = registered(registration);
        long minted = registration.registered().block();
        assertThat(agent.wallets()).containsExactly(owner.address());
        assertThat(agent.bindings())
                .extracting(
                        Binding::role,
                        Binding::wallet,
                        binding -> Binding.blockOf(binding.from()),
                        binding -> binding.until() == null ? null : Binding.blockOf(binding.until()))
                .containsExactly(
                        tuple(Role.OWNER, owner.address(), minted, null),
                        tuple(Role.AGENT_WALLET, owner.address(), minted, set),
                        tuple(Role.AGENT_WALLET, hot.address(), set, unset));
        assertThat(sent(agent))
                .extracting(Transfer::usd, Transfer::exclusion)
                .containsExactly(
                        tuple(usd("1"), Exclusion.BEFORE_REGISTRATION), tuple(usd("2"), null), tuple(usd("4"), null));
    }

    @Test
    void aReceivedRegistrationGainsNothingUntilItsHolderActs() {
        Wallet holder = funded();
        Registration own = chain.register(holder, "Own");
        Registration gift = chain.register(chain.wallet(), "Gift");
        gift.transferTo(holder);
        holder.pays(chain.wallet(), usd("1"));

        assertThat(registered(gift).owner()).isEqualTo(holder.address());
        assertThat(registered(gift).wallets()).isEmpty();
        assertThat(sent(registered(gift))).isEmpty();
        assertThat(resolve(null, holder.address())).isEqualTo(registered(own));

        gift.setUri(Registration.uriNaming("Accepted"));
        holder.pays(chain.wallet(), usd("2"));

        assertThat(sent(registered(gift)))
                .filteredOn(Transfer::counted)
                .extracting(Transfer::usd)
                .containsExactly(usd("2"));
        assertRefused(409, null, holder.address());
    }

    @Test
    void theCallersOwnEnrolmentComesFirstUnderEveryReference() {
        Wallet owner = chain.wallet();
        Registration registration = chain.register(owner, "Procurement Bot");
        Agent registered = registered(registration);
        assertThat(resolve(operator.id(), registration.id())).isEqualTo(registered);

        Agent enrolled = enrol(operator, "buyer", owner);
        long stranger = postgres.operator("stranger").id();

        String caip10 = "eip155:31337:" + owner.address().checksummed();
        for (Object reference : List.of(registration.id(), "Procurement-Bot", owner.address(), caip10)) {
            assertThat(resolve(operator.id(), reference)).isEqualTo(enrolled);
            assertThat(resolve(stranger, reference)).isEqualTo(registered);
            assertThat(resolve(null, reference)).isEqualTo(registered);
        }
        assertThat(resolve(operator.id(), "BUYER")).isEqualTo(enrolled);
        assertRefused(404, stranger, "buyer");
    }

    @Test
    void aStrangerCannotMakeAnEnrolledAgentAmbiguous() {
        Wallet owner = chain.wallet();
        chain.register(owner, "Courier");
        Agent enrolled = enrol(operator, "runner", owner);
        chain.register(chain.wallet(), "runner");
        Registration copy = chain.register(chain.wallet(), "Courier");
        copy.transferTo(owner);
        registered(copy);

        for (Object reference : List.of("runner", "courier", owner.address())) {
            assertThat(resolve(operator.id(), reference)).isEqualTo(enrolled);
        }
        assertThat(resolve(operator.id(), copy.id())).isInstanceOf(Agent.Registered.class);
        assertThat(Json.MAPPER
                        .valueToTree(assertRefused(409, null, "courier").document())
                        .at("/candidates/1"))
                .hasToString("""
                        {"id":"%d","name":{"untrusted":true,"source":"erc8004.registration.name","text":"Courier"}}""".formatted(copy.id()));
    }

    @Test
    void aRememberedAnswerGivesWayToAChange() {
        assertRefused(404, null, "newcomer");
        Registration registration = chain.register(chain.wallet(), "Newcomer");
        assertThat(registered(registration)).isEqualTo(resolve(null, "newcomer"));
        registration.setUri(Registration.uriNaming("Renamed"));
        assertThat(registered(registration).slug()).isEqualTo("renamed");
        assertRefused(404, null, "newcomer");

        Wallet wallet = chain.wallet();
        Agent.Enrolled agent = enrol(wallet);
        assertThat(resolve(operator.id(), wallet.address())).isEqualTo(agent);
        postgres.sql("update gate.wallet set removed_at = now() where agent_id = ?", agent.id());
        assertThat(changed(agent.id()).wallets()).isEmpty();
        assertRefused(404, operator.id(), wallet.address());
    }

    @Test
    void noBytesInTheRegistryStopTheIndexer() {
        Wallet vandal = chain.wallet();
        Registration registration = chain.registerUri(vandal, "data:application/json,{\"name\":\"a\\u0000\\ud800b\"}");
        assertThat(registered(registration).name()).isEqualTo(new Untrusted("erc8004.registration.name", "ab"));

        byte[] junk = {0, (byte) 0xff, (byte) 0xc0, 0};
        vandal.calls(Devnet.IDENTITY, "setMetadata(uint256,string,bytes)", registration.id(), junk, junk);
        vandal.calls(Devnet.IDENTITY, "setAgentURI(uint256,string)", registration.id(), junk);

        assertThat(registered(registration).name()).isNull();
        assertThat(postgres.sql("select count(*) from chain.registry_event where value = ?", (Object) junk))
                .containsExactly("2");
    }

    @Test
    void anUnknownAgentIsNotCalledAbsentWhileTheRegistryIsBackfilling() {
        indexer.close();
        postgres.sql("update chain.cursor set registry_from = 5");
        assertThat(assertRefused(404, null, "nobody-yet")).hasMessageContaining("still backfilling");

        start(plan -> plan);
        eventually(() -> assertThat(assertRefused(404, null, "nobody-yet")).hasMessageContaining("check the spelling"));
    }

    private Agent resolve(Long operatorId, Object reference) {
        return now(agents.resolve(operatorId, CHAIN, reference.toString()));
    }

    private Problem assertRefused(int status, Long operatorId, Object reference) {
        var problem = (Problem) assertThatThrownBy(() -> resolve(operatorId, reference))
                .isInstanceOf(Problem.class)
                .actual();
        assertThat(problem.status()).isEqualTo(status);
        return problem;
    }
}
