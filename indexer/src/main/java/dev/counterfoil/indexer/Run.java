package dev.counterfoil.indexer;

import dev.counterfoil.indexer.population.Population;
import dev.counterfoil.platform.database.Session;
import dev.counterfoil.platform.problem.Problem;
import dev.counterfoil.platform.worker.Jobs;
import dev.counterfoil.platform.worker.Logbook;
import dev.counterfoil.platform.worker.WorkConfig;
import io.quarkus.runtime.Quarkus;
import io.quarkus.runtime.QuarkusApplication;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import org.jboss.logging.Logger;

/** The life of the process: until it is stopped or, for cron, until all that is due has been done. */
@Singleton
public class Run implements QuarkusApplication {
    private static final Logger LOG = Logger.getLogger(Run.class);

    /** Each builds on those before it. */
    private static final List<String> TASKS = List.of("index.claims", "index.records", "index.levels");

    private final Indexer indexer;
    private final WorkConfig config;
    private final Jobs jobs;
    private final Logbook logbook;

    Run(Indexer indexer, WorkConfig config, Jobs jobs, Logbook logbook) {
        this.indexer = indexer;
        this.config = config;
        this.jobs = jobs;
        this.logbook = logbook;
    }

    @Override
    public int run(String... arguments) throws InterruptedException, ExecutionException {
        if (!config.once()) {
            Quarkus.waitForExit();
            return 0;
        }
        List<String> troubles = index();
        // The count can show a gap that nothing else does. That is filled, and counted again, before anything is
        // judged.
        if (runDue(Population.NAME, troubles) && troubles.isEmpty()) {
            troubles.addAll(index());
            runDue(Population.NAME, troubles);
        }
        TASKS.forEach(task -> runDue(task, troubles));
        Session.await(logbook.write());
        troubles.forEach(trouble -> LOG.errorf("Not finished: %s", trouble));
        return troubles.isEmpty() ? 0 : 1;
    }

    private List<String> index() throws InterruptedException, ExecutionException {
        List<FutureTask<List<String>>> runs = indexer.each().stream()
                .map(chain -> new FutureTask<>(chain::runOnce))
                .toList();
        runs.forEach(run -> new Thread(run, "Indexing once").start());
        List<String> troubles = new ArrayList<>();
        for (var run : runs) {
            troubles.addAll(run.get());
        }
        return troubles;
    }

    private boolean runDue(String task, List<String> troubles) {
        try {
            LOG.infof("%s: %s", task, jobs.runDue(task));
            return true;
        } catch (Problem failed) {
            troubles.add(task + ": " + failed.getMessage());
            return false;
        }
    }
}
