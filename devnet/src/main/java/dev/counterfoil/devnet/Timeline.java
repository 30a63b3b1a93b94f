package dev.counterfoil.devnet;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Lets a story be written one character at a time, and then plays it in the order of time. */
final class Timeline {
    private final List<Scene> scenes = new ArrayList<>();

    private record Scene(Duration ago, Runnable action) {}

    void at(Duration ago, Runnable action) {
        scenes.add(new Scene(ago, action));
    }

    void play(Blocks blocks, Instant end) {
        scenes.sort(Comparator.comparing(Scene::ago).reversed());
        for (Scene scene : scenes) {
            // On a slow machine a scene can run into the next one's time, and chain time cannot go back.
            Instant planned = end.minus(scene.ago());
            Instant earliest = blocks.timeOf(blocks.head());
            blocks.nextAt(planned.isAfter(earliest) ? planned : earliest);
            scene.action().run();
        }
    }
}
