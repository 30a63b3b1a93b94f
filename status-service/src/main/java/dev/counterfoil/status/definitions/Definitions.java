package dev.counterfoil.status.definitions;

import dev.counterfoil.core.value.Json;
import dev.counterfoil.platform.problem.Problem.Code;
import io.quarkus.runtime.Startup;
import io.quarkus.runtime.annotations.RegisterResources;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Objects;

/** The definitions that ship with the rules they describe. */
@Startup
@Singleton
@RegisterResources(globs = "definitions/*.json")
class Definitions {
    private static final List<String> IDS = List.of(
            "counterfoil.behaviour.out_of_character.v1",
            "counterfoil.blast.v1",
            "counterfoil.admission.v1",
            "counterfoil.budget.v1",
            "counterfoil.canary.v1",
            "counterfoil.claim.v1",
            "counterfoil.harm.drain.v1",
            "counterfoil.harm.poisoning_loss.v1",
            "counterfoil.inputs.v1",
            "counterfoil.level.v1",
            "counterfoil.pass.v1",
            "counterfoil.payee.facts.v1",
            "counterfoil.payee.familiarity.v1",
            "counterfoil.payment.counted.v1",
            "counterfoil.population.v1",
            "counterfoil.record.probe.v1");

    private final List<Definition> all = IDS.stream().map(Definitions::read).toList();

    List<Definition> all() {
        return all;
    }

    Definition named(String id) {
        return all.stream()
                .filter(definition -> definition.id().equals(id))
                .findFirst()
                .orElseThrow(() -> Code.NOT_FOUND.because("id: there is no such definition; /def lists them"));
    }

    private static Definition read(String id) {
        try (InputStream json =
                Objects.requireNonNull(Json.class.getResourceAsStream("/definitions/" + id + ".json"), id)) {
            return Json.read(json.readAllBytes(), Definition.class);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
