package dev.counterfoil.status.report;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.counterfoil.status.figures.Figure;
import java.math.BigInteger;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One chain's figures, to draw conclusions from. One that was not measured supports none. */
record ChainFigures(@Nullable Long chain, List<Figure> all, boolean oneOfSeveral) {
    static List<ChainFigures> of(List<Figure> figures) {
        var byChain = figures.stream()
                .collect(groupingBy(figure -> Optional.ofNullable(figure.chain()), LinkedHashMap::new, toList()));
        return byChain.values().stream()
                .map(own -> new ChainFigures(own.get(0).chain(), own, byChain.size() > 1))
                .toList();
    }

    Figure figure(String id) {
        return all.stream().filter(figure -> figure.id().equals(id)).findFirst().orElseThrow();
    }

    Optional<String> text(String id) {
        return Optional.ofNullable(figure(id).value()).map(Object::toString);
    }

    boolean is(String id, String text) {
        return text(id).filter(text::equals).isPresent();
    }

    Optional<Instant> time(String id) {
        return text(id).map(Instant::parse);
    }

    Optional<BigInteger> nonZero(String id) {
        return text(id).map(BigInteger::new).filter(number -> number.signum() != 0);
    }

    /** The sentence, with its chain named if there are others. */
    String say(String sentence) {
        return oneOfSeveral ? "Chain " + chain + ": " + sentence : sentence;
    }
}
