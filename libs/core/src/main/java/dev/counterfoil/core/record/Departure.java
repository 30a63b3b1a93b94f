package dev.counterfoil.core.record;

/** A way in which a document that could still be read differs from the ERC's registration file. */
public enum Departure {
    INVALID_UTF8,
    /** An unquoted value, a trailing comma, a comment or the like. */
    INVALID_JSON,
    TRAILING_BYTES,
    TYPE_MISSING,
    TYPE_NONSTANDARD,
    NAME_MISSING,
    DESCRIPTION_MISSING,
    IMAGE_MISSING,
    SERVICES_MISSING,
    /** They are under {@code endpoints}. */
    SERVICES_KEY,
    SERVICES_NOT_A_LIST,
    SERVICE_NOT_AN_OBJECT,
    /** {@code type} or {@code protocol} stands for {@code name}. */
    SERVICE_NAME_KEY,
    SERVICE_NAME_MISSING,
    /** {@code url}, {@code uri} or {@code serviceEndpoint} stands for {@code endpoint}. */
    SERVICE_ENDPOINT_KEY,
    SERVICE_ENDPOINT_MISSING,
    /** Unlike the one on chain, such a wallet has signed nothing. */
    WALLET_AS_SERVICE,
    X402_KEY,
    X402_NOT_A_BOOLEAN,
    ACTIVE_NOT_A_BOOLEAN,
    TRUST_KEY,
    TRUST_NOT_A_LIST_OF_NAMES,
    REGISTRATIONS_MISSING,
    /** An {@code agentId} is not a JSON number that a token could have. */
    REGISTRATION_ID,
    /** An {@code agentRegistry} is not {@code eip155:CHAIN:ADDRESS}. */
    REGISTRATION_REGISTRY
}
