package dev.counterfoil.core.claims;

/** The kinds of feedback document that are understood. The first four can cite a payment. */
public enum Shape {
    ERC8004_PROOF,
    EXECUTION_MARKET,
    EXECUTION_MARKET_OLDER,
    TAB_SETTLEMENT,
    ERC8004_FEEDBACK,
    GAME_RATING,
    CONVERSATION_SCORE,
    AGENT_CARD,
    PROSE
}
