package dev.counterfoil.proxy.rules;

import dev.counterfoil.core.proxy.RuleContext;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** One call's way through its rules, in order, up to the first denial. One thread has it at a time. */
public final class Trial {
    final long operator;
    final long agent;
    final boolean partial;
    final int bytes;
    final long askedAt = System.nanoTime();
    final CompletableFuture<List<Finding>> done = new CompletableFuture<>();

    private final Deque<Question> questions = new ArrayDeque<>();
    private final List<Finding> findings = new ArrayList<>();

    /** With no context, the rule is only loaded. */
    record Question(Rule rule, @Nullable RuleContext context) {}

    /**
     * Starts a trial with no questions.
     *
     * @param agent who waits its turn for it; zero for the operator
     * @param partial whether the arguments and the query are unknown
     * @param bytes the size of the arguments, which earns a rule more time
     */
    public Trial(long operator, long agent, boolean partial, int bytes) {
        this.operator = operator;
        this.agent = agent;
        this.partial = partial;
        this.bytes = bytes;
    }

    /** Each rule is asked about each way in which the call can be read. */
    public Trial asking(List<Rule> rules, RuleContext context, List<String> paths) {
        for (Rule rule : rules) {
            for (String path : paths) {
                questions.add(new Question(rule, context.read(context.kind(), path)));
                if (!context.kind().equals(RuleContext.HTTP) && rule.tellsKindsApart()) {
                    questions.add(new Question(rule, context.read(RuleContext.HTTP, path)));
                }
            }
        }
        return this;
    }

    public Trial loading(Rule rule) {
        questions.add(new Question(rule, null));
        return this;
    }

    boolean open() {
        return !questions.isEmpty();
    }

    Question question() {
        return questions.element();
    }

    /** A rule has one finding: its first that is not an allow, unless a later reading is denied. */
    void answer(Finding.Result result, @Nullable String reason) {
        Rule rule = questions.remove().rule;
        Finding finding = Finding.of(rule, result, reason);
        int last = findings.size() - 1;
        if (last < 0 || !findings.get(last).rule().equals(rule.name())) {
            findings.add(finding);
        } else if (findings.get(last).result() == Finding.Result.ALLOW || finding.denies()) {
            findings.set(last, finding);
        }
        if (finding.denies()) {
            questions.clear();
        }
    }

    void finish() {
        done.complete(findings);
    }

    /** The rules that are left cannot be run. */
    void abandon(String why) {
        while (open()) {
            answer(Finding.Result.ERROR, why);
        }
        finish();
    }
}
