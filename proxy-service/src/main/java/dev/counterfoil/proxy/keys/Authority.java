package dev.counterfoil.proxy.keys;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.counterfoil.core.uri.WebUrl;
import dev.counterfoil.core.value.Hashes;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import jakarta.inject.Singleton;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.SecureRandom;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Base64;
import java.util.Date;
import java.util.HexFormat;
import org.bouncycastle.asn1.ASN1Encodable;
import org.bouncycastle.asn1.ASN1Integer;
import org.bouncycastle.asn1.DERBitString;
import org.bouncycastle.asn1.DERSequence;
import org.bouncycastle.asn1.sec.SECObjectIdentifiers;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.AlgorithmIdentifier;
import org.bouncycastle.asn1.x509.AuthorityKeyIdentifier;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.ExtendedKeyUsage;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.ExtensionsGenerator;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.asn1.x509.KeyPurposeId;
import org.bouncycastle.asn1.x509.KeyUsage;
import org.bouncycastle.asn1.x509.SubjectKeyIdentifier;
import org.bouncycastle.asn1.x509.SubjectPublicKeyInfo;
import org.bouncycastle.asn1.x509.Time;
import org.bouncycastle.asn1.x509.V3TBSCertificateGenerator;
import org.bouncycastle.asn1.x9.X9ObjectIdentifiers;
import org.bouncycastle.crypto.digests.SHA256Digest;
import org.bouncycastle.crypto.ec.CustomNamedCurves;
import org.bouncycastle.crypto.params.ECNamedDomainParameters;
import org.bouncycastle.crypto.params.ECPrivateKeyParameters;
import org.bouncycastle.crypto.params.ECPublicKeyParameters;
import org.bouncycastle.crypto.signers.DSADigestSigner;
import org.bouncycastle.crypto.signers.ECDSASigner;
import org.bouncycastle.crypto.signers.HMacDSAKCalculator;
import org.bouncycastle.crypto.util.SubjectPublicKeyInfoFactory;

/** The CA under which tunnels are opened. It is derived from the proxy's key, so every replica has the same one. */
@Singleton
public class Authority {
    private static final AlgorithmIdentifier SIGNATURE = new AlgorithmIdentifier(X9ObjectIdentifiers.ecdsa_with_SHA256);
    private static final Instant ROOT_FROM = Instant.parse("2026-01-01T00:00:00Z");
    private static final Instant ROOT_UNTIL = Instant.parse("2049-01-01T00:00:00Z");
    private static final Duration LEAF_LIFE = Duration.ofDays(30);

    private final ECPrivateKeyParameters key;
    private final byte[] keyId;
    private final X500Name name;
    private final byte[] root;
    private final KeyPair leafKey;
    private final SecureRandom random = new SecureRandom();
    private final Cache<String, SslContext> hosts = Caffeine.newBuilder()
            .maximumSize(2000)
            .expireAfterWrite(Duration.ofDays(1))
            .executor(Runnable::run)
            .build();

    Authority(Vault vault) throws GeneralSecurityException, IOException {
        var curve =
                new ECNamedDomainParameters(SECObjectIdentifiers.secp256r1, CustomNamedCurves.getByName("secp256r1"));
        key = new ECPrivateKeyParameters(new BigInteger(1, vault.derive("authority")).mod(curve.getN()), curve);
        var publicKey = SubjectPublicKeyInfoFactory.createSubjectPublicKeyInfo(
                new ECPublicKeyParameters(curve.getG().multiply(key.getD()), curve));
        keyId = Arrays.copyOf(Hashes.sha256(publicKey.getEncoded()), 20);
        name = new X500Name("CN=Counterfoil proxy " + HexFormat.of().formatHex(keyId, 0, 4));
        var uses = new ExtensionsGenerator();
        uses.addExtension(Extension.basicConstraints, true, new BasicConstraints(0));
        uses.addExtension(Extension.keyUsage, true, new KeyUsage(KeyUsage.keyCertSign | KeyUsage.cRLSign));
        uses.addExtension(Extension.subjectKeyIdentifier, false, new SubjectKeyIdentifier(keyId));
        root = sign(certificate(name, publicKey, ROOT_FROM, ROOT_UNTIL), BigInteger.ONE, uses);
        var generator = KeyPairGenerator.getInstance("EC");
        generator.initialize(256);
        leafKey = generator.generateKeyPair();
    }

    public String pem() {
        return pem(root);
    }

    public static String pem(byte[] certificate) {
        return "-----BEGIN CERTIFICATE-----\n"
                + Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(certificate)
                + "\n-----END CERTIFICATE-----\n";
    }

    /** For answering as this host. */
    public SslContext posingAs(WebUrl origin) {
        return hosts.get(origin.host(), host -> {
            try {
                return SslContextBuilder.forServer(leafKey.getPrivate(), leaf(origin))
                        .build();
            } catch (GeneralSecurityException | IOException e) {
                throw new IllegalStateException(e);
            }
        });
    }

    private X509Certificate leaf(WebUrl origin) throws GeneralSecurityException, IOException {
        GeneralName host = origin.address()
                .map(address -> new GeneralName(GeneralName.iPAddress, address.getHostAddress()))
                .orElseGet(() -> new GeneralName(GeneralName.dNSName, origin.host()));
        var uses = new ExtensionsGenerator();
        uses.addExtension(Extension.subjectAlternativeName, false, new GeneralNames(host));
        uses.addExtension(Extension.keyUsage, true, new KeyUsage(KeyUsage.digitalSignature));
        uses.addExtension(Extension.extendedKeyUsage, false, new ExtendedKeyUsage(KeyPurposeId.id_kp_serverAuth));
        uses.addExtension(Extension.authorityKeyIdentifier, false, new AuthorityKeyIdentifier(keyId));
        Instant from = Instant.now().minus(Duration.ofDays(1));
        var certificate = certificate(
                new X500Name("O=Counterfoil proxy"),
                SubjectPublicKeyInfo.getInstance(leafKey.getPublic().getEncoded()),
                from,
                from.plus(LEAF_LIFE));
        byte[] signed = sign(certificate, new BigInteger(127, random).add(BigInteger.TWO), uses);
        return (X509Certificate)
                CertificateFactory.getInstance("X.509").generateCertificate(new ByteArrayInputStream(signed));
    }

    private V3TBSCertificateGenerator certificate(
            X500Name subject, SubjectPublicKeyInfo publicKey, Instant from, Instant until) {
        var certificate = new V3TBSCertificateGenerator();
        certificate.setIssuer(name);
        certificate.setSubject(subject);
        certificate.setSubjectPublicKeyInfo(publicKey);
        certificate.setStartDate(new Time(Date.from(from)));
        certificate.setEndDate(new Time(Date.from(until)));
        certificate.setSignature(SIGNATURE);
        return certificate;
    }

    /** Deterministically (RFC 6979), so that the root is the same bytes everywhere. */
    private byte[] sign(V3TBSCertificateGenerator certificate, BigInteger serial, ExtensionsGenerator uses)
            throws IOException {
        certificate.setSerialNumber(new ASN1Integer(serial));
        certificate.setExtensions(uses.generate());
        var content = certificate.generateTBSCertificate();
        byte[] bytes = content.getEncoded("DER");
        var signer =
                new DSADigestSigner(new ECDSASigner(new HMacDSAKCalculator(new SHA256Digest())), new SHA256Digest());
        signer.init(true, key);
        signer.update(bytes, 0, bytes.length);
        return new DERSequence(new ASN1Encodable[] {content, SIGNATURE, new DERBitString(signer.generateSignature())})
                .getEncoded("DER");
    }
}
