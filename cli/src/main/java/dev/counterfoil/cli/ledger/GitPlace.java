package dev.counterfoil.cli.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.counterfoil.cli.terminal.Failure;
import dev.counterfoil.core.log.Checkpoint;
import dev.counterfoil.core.log.Note;
import dev.counterfoil.database.PrivateFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A branch of a Git repository, with one file for each origin. Every version of that file is an anchor. */
record GitPlace(String url) implements Place {
    private static final String BRANCH = "refs/heads/checkpoints";
    private static final Duration PATIENCE = Duration.ofMinutes(5);
    private static final Pattern BLOB = Pattern.compile("(?m)^(\\p{XDigit}+) blob \\d+\n");

    @Override
    public String kind() {
        return "git";
    }

    @Override
    public List<Anchor> read(String origin) throws IOException {
        Path clone = Files.createTempDirectory("counterfoil-anchors");
        try {
            if (!fetch(clone)) {
                return List.of();
            }
            String blobs = git(clone, "", "rev-list", "--objects", "FETCH_HEAD")
                    .lines()
                    .filter(line -> line.endsWith(" " + file(origin)))
                    .map(line -> line.substring(0, line.indexOf(' ')) + "\n")
                    .collect(Collectors.joining());
            String contents = git(clone, blobs, "cat-file", "--batch");
            List<MatchResult> headers = BLOB.matcher(contents).results().toList();
            return IntStream.range(0, headers.size())
                    .mapToObj(i -> new Anchor(
                            shown() + " blob " + headers.get(i).group(1),
                            new Note(contents.substring(
                                    headers.get(i).end(),
                                    (i + 1 < headers.size() ? headers.get(i + 1).start() : contents.length()) - 1))))
                    .toList();
        } finally {
            PrivateFiles.deleteTree(clone);
        }
    }

    /** The push is never forced, so two that race cannot both win. */
    @Override
    public Anchor put(Note checkpoint) throws IOException {
        Checkpoint tree = Checkpoint.unchecked(checkpoint);
        Path clone = Files.createTempDirectory("counterfoil-anchors");
        try {
            var commitTree = new ArrayList<>(List.of("commit-tree", "--no-gpg-sign"));
            if (fetch(clone, "--depth=1")) {
                git(clone, "", "read-tree", "FETCH_HEAD");
                commitTree.addAll(List.of("-p", "FETCH_HEAD"));
            }
            String blob = git(clone, checkpoint.signed(), "hash-object", "-w", "--stdin")
                    .strip();
            git(clone, "", "update-index", "--add", "--cacheinfo", "100644," + blob + "," + file(tree.origin()));
            commitTree.add(git(clone, "", "write-tree").strip());
            String commit = git(
                            clone,
                            tree.origin() + " at " + tree.size() + " entries\n",
                            commitTree.toArray(String[]::new))
                    .strip();
            git(clone, "", "push", "--quiet", "--", url, commit + ":" + BRANCH);
            return new Anchor(shown() + " commit " + commit, checkpoint);
        } finally {
            PrivateFiles.deleteTree(clone);
        }
    }

    /** False if the repository does not have the branch yet. */
    private boolean fetch(Path clone, String... options) throws IOException {
        git(clone, "", "init", "--quiet", "--bare");
        if (git(clone, "", "ls-remote", "--", url, BRANCH).isBlank()) {
            return false;
        }
        var fetch = new ArrayList<>(List.of("fetch", "--quiet"));
        fetch.addAll(List.of(options));
        fetch.addAll(List.of("--", url, BRANCH));
        git(clone, "", fetch.toArray(String[]::new));
        return true;
    }

    private String git(Path clone, String input, String... arguments) throws IOException {
        Path in = Files.writeString(clone.resolve("command.in"), input);
        Path out = clone.resolve("command.out");
        Path err = clone.resolve("command.err");
        var command = new ProcessBuilder(Stream.concat(Stream.of("git", "--git-dir=" + clone), Stream.of(arguments))
                        .toList())
                .redirectInput(in.toFile())
                .redirectOutput(out.toFile())
                .redirectError(err.toFile());
        command.environment().put("GIT_TERMINAL_PROMPT", "0");
        for (String who : List.of("GIT_AUTHOR", "GIT_COMMITTER")) {
            command.environment().putIfAbsent(who + "_NAME", "Counterfoil");
            command.environment().putIfAbsent(who + "_EMAIL", "anchor@counterfoil.invalid");
        }
        Process process = command.start();
        process.onExit()
                .completeOnTimeout(process, PATIENCE.toSeconds(), TimeUnit.SECONDS)
                .join();
        if (process.isAlive() || process.exitValue() != 0) {
            process.destroyForcibly();
            String said = new String(Files.readAllBytes(err), UTF_8).strip();
            throw new Failure(
                    "git " + arguments[0] + " failed: " + withoutCredentials(said.isEmpty() ? "it timed out" : said));
        }
        return new String(Files.readAllBytes(out), UTF_8);
    }

    private static String file(String origin) {
        return Anchor.slug(origin) + ".checkpoint";
    }

    private String shown() {
        return withoutCredentials(url);
    }

    private static String withoutCredentials(String text) {
        return text.replaceAll("://[^/\\s]*@", "://");
    }
}
