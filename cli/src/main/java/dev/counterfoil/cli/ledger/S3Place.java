package dev.counterfoil.cli.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.counterfoil.cli.client.Environment;
import dev.counterfoil.cli.terminal.Failure;
import dev.counterfoil.core.log.Base64s;
import dev.counterfoil.core.log.Checkpoint;
import dev.counterfoil.core.log.Note;
import dev.counterfoil.core.value.Hashes;
import dev.counterfoil.core.value.InvalidInput;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.ObjectLockMode;
import software.amazon.awssdk.services.s3.model.ObjectVersion;

/** Objects under a compliance lock, which nobody can remove before their time. A bucket without Object Lock refuses them. */
record S3Place(String bucket, String prefix, Duration retention) implements Place {
    private static final Pattern LOCATION = Pattern.compile("s3://([a-z0-9.-]+)(?:/(.*?))?/?");
    private static final int LARGEST = 64 * 1024;

    static S3Place at(String location, Duration retention) {
        Matcher parts = LOCATION.matcher(location);
        if (!parts.matches()) {
            throw new InvalidInput("expected s3://BUCKET or s3://BUCKET/PREFIX").in("--s3");
        }
        String prefix = Objects.requireNonNullElse(parts.group(2), "");
        return new S3Place(parts.group(1), prefix.isEmpty() ? "" : prefix + "/", retention);
    }

    @Override
    public String kind() {
        return "s3";
    }

    /** By version, since a locked object can still be hidden under a newer one or a delete marker. */
    @Override
    public List<Anchor> read(String origin) {
        return with(s3 ->
                s3.listObjectVersionsPaginator(list -> list.bucket(bucket).prefix(folder(origin))).versions().stream()
                        .filter(version -> version.size() <= LARGEST)
                        .map(version -> read(s3, version))
                        .toList());
    }

    private Anchor read(S3Client s3, ObjectVersion version) {
        byte[] content = s3.getObjectAsBytes(
                        get -> get.bucket(bucket).key(version.key()).versionId(version.versionId()))
                .asByteArray();
        return new Anchor(place(version.key(), version.versionId()), new Note(new String(content, UTF_8)));
    }

    @Override
    public Anchor put(Note checkpoint) {
        Checkpoint tree = Checkpoint.unchecked(checkpoint);
        String key = folder(tree.origin()) + "%020d.checkpoint".formatted(tree.size());
        byte[] content = checkpoint.signed().getBytes(UTF_8);
        String version = with(s3 -> s3.putObject(
                        put -> put.bucket(bucket)
                                .key(key)
                                .contentType("text/plain; charset=utf-8")
                                .checksumSHA256(Base64s.encode(Hashes.sha256(content)))
                                .objectLockMode(ObjectLockMode.COMPLIANCE)
                                .objectLockRetainUntilDate(
                                        Instant.now().plus(retention).truncatedTo(ChronoUnit.SECONDS)),
                        RequestBody.fromBytes(content))
                .versionId());
        return new Anchor(place(key, version), checkpoint);
    }

    /** Another provider's endpoint is named by AWS_ENDPOINT_URL, and takes its bucket in the path. */
    private <T> T with(Function<S3Client, T> work) {
        try (S3Client s3 = S3Client.builder()
                .region(Region.of(Environment.get("AWS_REGION").orElse("us-east-1")))
                .forcePathStyle(Environment.get("AWS_ENDPOINT_URL").isPresent())
                .build()) {
            return work.apply(s3);
        } catch (SdkException failure) {
            throw new Failure("s3://" + bucket + ": " + failure.getMessage());
        }
    }

    private String folder(String origin) {
        return prefix + Anchor.slug(origin) + "/";
    }

    private String place(String key, String version) {
        return "s3://" + bucket + "/" + key + " version " + version;
    }
}
