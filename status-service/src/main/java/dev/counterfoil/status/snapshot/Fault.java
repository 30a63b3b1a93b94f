package dev.counterfoil.status.snapshot;

import io.smallrye.mutiny.CompositeException;
import io.vertx.pgclient.PgException;

/** Why a reading failed, in words that are safe to publish. */
public enum Fault {
    NO_ANSWER("the database is not answering"),
    TOO_SLOW("the query ran past its time limit"),
    REFUSED("the database refused the query, as it does while the index is being rebuilt");

    private final String words;

    Fault(String words) {
        this.words = words;
    }

    public String words() {
        return words;
    }

    static Fault of(Throwable failure) {
        if (failure instanceof CompositeException several) {
            return of(several.getCauses().get(0));
        } else if (failure instanceof PgException refused && "ERROR".equals(refused.getSeverity())) {
            return refused.getSqlState().equals("57014") ? TOO_SLOW : REFUSED;
        }
        return NO_ANSWER;
    }
}
