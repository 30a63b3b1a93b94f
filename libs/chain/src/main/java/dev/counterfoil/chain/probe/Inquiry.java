package dev.counterfoil.chain.probe;

import dev.counterfoil.chain.rpc.Priority;
import dev.counterfoil.chain.rpc.Rpc;
import dev.counterfoil.chain.rpc.RpcFailure;
import dev.counterfoil.chain.rpc.RpcFailure.Kind;
import dev.counterfoil.core.value.Bytes32;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Questions put to one block, and their answers. Each is asked once, however many wallets need it. */
final class Inquiry {
    private final Rpc rpc;
    private final Bytes32 block;
    private final Priority priority;
    private final Set<Question> known = new HashSet<>();
    private final List<Question> questions = new ArrayList<>();
    private final Map<Question, BigInteger> answers = new HashMap<>();
    private int settled;
    private int mostAtOnce = Integer.MAX_VALUE;

    Inquiry(Rpc rpc, Bytes32 block, Priority priority) {
        this.rpc = rpc;
        this.block = block;
        this.priority = priority;
    }

    /** The answer, or null if there was none. A new question is noted for {@link #settle}, and has none until then. */
    @Nullable
    BigInteger ask(Question question) {
        if (known.add(question)) {
            questions.add(question);
        }
        return answers.get(question);
    }

    boolean isSettled() {
        return settled == questions.size();
    }

    /** Puts the noted questions to the node, one call after another. There must be some. */
    Uni<?> settle() {
        return Multi.createBy()
                .repeating()
                .uni(this::next)
                .whilst(more -> more)
                .collect()
                .last();
    }

    private Uni<Boolean> next() {
        int count = Math.min(mostAtOnce, questions.size() - settled);
        var form = Questionnaire.of(questions.subList(settled, settled + count));
        int asked = form.asked.size();
        return rpc.run(form.program, block, priority)
                .map(result -> {
                    settled += form.decode(result, answers);
                    return !isSettled();
                })
                .onFailure(failure -> asked > 1 && RpcFailure.is(failure, Kind.REVERTED, Kind.TOO_LARGE))
                .recoverWithItem(() -> {
                    mostAtOnce = asked / 2;
                    return true;
                });
    }
}
