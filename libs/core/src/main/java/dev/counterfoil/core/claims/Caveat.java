package dev.counterfoil.core.claims;

/** Something that a reader should know beside the outcome. Its sentence ends the verdict's reason. */
public enum Caveat {
    HASH_UNMATCHED("The CID commits to the document, but no known scheme gives the feedback's hash."),
    PAYMENT_NOT_COMMITTED("Nothing commits to the payment proof, so the host could have changed it after the rating."),
    NAMES_ANOTHER_AGENT("The document names another agent than the one that was rated."),
    NAMES_ANOTHER_CLIENT("The document names another client than the one that gave the feedback."),
    NAMES_ANOTHER_REGISTRY("The document names another registry than the one that holds the agent."),
    NO_PAYEE_NAMED("The document names no payee."),
    OTHER_PAYER("The sender is not the payer that the document names."),
    OTHER_ASSET("The asset is not the one that the document names."),
    OTHER_AMOUNT("The amount is not the one that the document names."),
    TEST_NETWORK("The payment is on a test network and the registry is not, so it grounds nothing."),
    ON_ANOTHER_CHAIN("Another chain that is followed here has a transaction with this hash."),
    INDEX_INCOMPLETE("The index does not yet hold the agent's wallets at the time of the payment.");

    final String sentence;

    Caveat(String sentence) {
        this.sentence = sentence;
    }
}
