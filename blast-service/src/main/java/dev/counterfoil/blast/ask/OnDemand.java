package dev.counterfoil.blast.ask;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.counterfoil.blast.measure.Effort;
import dev.counterfoil.blast.measure.Gauge;
import dev.counterfoil.blast.store.Holder;
import dev.counterfoil.blast.store.Known;
import dev.counterfoil.blast.store.Measured;
import dev.counterfoil.blast.store.Measurements;
import dev.counterfoil.blast.store.Measurements.Answered;
import dev.counterfoil.blast.store.Wallets;
import dev.counterfoil.chain.ChainProfile;
import dev.counterfoil.core.blast.Assessment;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Json;
import dev.counterfoil.index.Subject;
import dev.counterfoil.platform.access.Caller;
import dev.counterfoil.platform.problem.Problem;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Measures for a caller who is waiting. Calls block. */
@Singleton
class OnDemand {
    private final Admission admission;
    private final Gauge gauge;
    private final Wallets wallets;
    private final Measurements measurements;

    OnDemand(Admission admission, Gauge gauge, Wallets wallets, Measurements measurements) {
        this.admission = admission;
        this.gauge = gauge;
        this.wallets = wallets;
        this.measurements = measurements;
    }

    /** Always as the public knows it, whoever asks, and never from an earlier measurement. */
    BlastAnswer wallet(Caller caller, ChainProfile chain, Address wallet) {
        return measure(caller, chain, chain.id() + ":" + wallet, List.of(new Holder(Holder.PUBLIC, wallet)));
    }

    /** If it cannot be measured now, its latest measurements are given with their age, provided each wallet has one. */
    BlastAnswer agent(Caller caller, ChainProfile chain, Subject subject) {
        try {
            return measure(caller, chain, subject.key(), Holder.of(subject));
        } catch (Problem refusal) {
            return stored(chain, subject, String.valueOf(refusal.getMessage())).orElseThrow(() -> refusal);
        }
    }

    /** Empty unless each of its wallets has been measured. */
    Optional<BlastAnswer> stored(ChainProfile chain, Subject subject, String why) {
        List<Holder> holders = Holder.of(subject);
        List<UUID> latest = wallets.of(chain.id(), holders).stream()
                .map(Known::recordId)
                .filter(Objects::nonNull)
                .toList();
        return latest.size() < holders.size()
                ? Optional.empty()
                : Optional.of(answer(
                        null,
                        chain,
                        why,
                        latest.stream()
                                .map(id -> identified(id, measurements.read(id)))
                                .toList()));
    }

    private BlastAnswer measure(Caller caller, ChainProfile chain, String about, List<Holder> holders) {
        boolean anonymous = caller.role() == null;
        return admission.inTurn(anonymous, () -> {
            if (anonymous) {
                admission.spend(Math.max(1, holders.size()));
            }
            List<Measured> measured = holders.isEmpty()
                    ? List.of()
                    : gauge.measure(
                            chain.id(), wallets.of(chain.id(), holders), anonymous ? Effort.ANONYMOUS : Effort.ASKED);
            Answered answered = measurements.recordAnswer(chain, caller.operatorId(), about, measured);
            List<ObjectNode> radii = answered.wallets().stream()
                    .map(each -> identified(
                            each.id(), Json.MAPPER.valueToTree(each.measured().radius())))
                    .toList();
            if (anonymous) {
                admission.stored(Json.write(radii).length);
            }
            return answer(answered.id(), chain, null, radii);
        });
    }

    private static ObjectNode identified(UUID id, ObjectNode radius) {
        return Json.MAPPER.createObjectNode().put("id", id.toString()).setAll(radius);
    }

    private static BlastAnswer answer(
            @Nullable UUID id, ChainProfile chain, @Nullable String stale, List<ObjectNode> radii) {
        long age = radii.stream()
                .map(radius -> Instant.parse(radius.path("measured_at").asText()))
                .mapToLong(at -> Duration.between(at, Instant.now()).toSeconds())
                .max()
                .orElse(0);
        return new BlastAnswer(id, chain.id(), age, stale, radii, Assessment.NEVER_SEEN);
    }
}
