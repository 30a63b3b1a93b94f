package dev.counterfoil.platform.worker;

import io.quarkus.logging.Log;
import io.quarkus.runtime.Quarkus;
import io.quarkus.runtime.StartupEvent;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.io.OutputStream;

/** Ends this process with the command that launched it, whose end of our stdin the kernel closes however it dies. */
@Singleton
final class Lifeline {

    void hold(@Observes StartupEvent started, WorkConfig config) {
        if (config.exitWithParent()) {
            var watcher = new Thread(Lifeline::exitAtEndOfInput, "lifeline");
            watcher.setDaemon(true);
            watcher.start();
        }
    }

    private static void exitAtEndOfInput() {
        try {
            System.in.transferTo(OutputStream.nullOutputStream());
        } catch (IOException e) {
            Log.warn("Lost the pipe from the launching command", e);
        }
        Quarkus.asyncExit();
    }
}
