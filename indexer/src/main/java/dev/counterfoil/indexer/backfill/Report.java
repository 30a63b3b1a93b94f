package dev.counterfoil.indexer.backfill;

import dev.counterfoil.indexer.Plan;
import java.time.Duration;
import java.time.Instant;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Mentions long work in the log now and then. Work that is over before its first report is due goes unmentioned. */
final class Report {
    private static final Logger LOG = Logger.getLogger(Report.class);

    private final String chain;
    private final String what;
    private final Duration every;
    private @Nullable Instant last;
    private boolean mentioned;

    Report(Plan plan, String what, Duration every) {
        this.chain = plan.profile().name();
        this.what = what;
        this.every = every;
    }

    void progress(boolean done, String progress) {
        Instant now = Instant.now();
        if (done) {
            if (mentioned) {
                LOG.infof("%s: backfilled %s", chain, what);
            }
            last = null;
            mentioned = false;
        } else if (last == null) {
            last = now;
        } else if (last.plus(every).isBefore(now)) {
            last = now;
            mentioned = true;
            LOG.infof("%s: backfilling %s, %s", chain, what, progress);
        }
    }
}
