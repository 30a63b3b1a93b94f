# policy.json together with the `recommended` policy that it extends: ten rules. The Gate's eleventh,
# counterfoil.out_of_character, is left out.
# The data has been shaped for OPA, so that every rule is a lookup by key.
package gate

agent := data.agents[input.agent]

facts := data.payees[input.payee]

amount := to_number(input.amount_usd)

paid := object.get(agent.paid, input.payee, 0)

default soft := "warn"

soft := "log" if paid + amount < 1

found(code, level, detail) := {"code": code, "level": level, "detail": detail}

reasons contains found("amount_out_of_range", "block", "the amount is above the limit") if amount > 50

reasons contains found("outside_execution_date", "block", "it is too late") if time.now_ns() > 4102444800000000000

reasons contains found("new_payee", "warn", "too much for a first payment") if {
	amount > 10
	paid == 0
}

reasons contains found("frozen", "block", "the payee is frozen") if facts.freeze.value.frozen

reasons contains found("sweeper", "block", "the payee is a sweeper") if facts.code.value.sweeper

reasons contains found("look_alike", "block", "the payee is a look-alike") if {
	paid == 0
	agent.ends[concat("", [substring(input.payee, 2, 3), substring(input.payee, 38, 4)])]
}

reasons contains found("forwarder", soft, "the payee forwards") if facts.forwarding.value.forwards

reasons contains found("new_payee_size", soft, "a new payee at a new size") if {
	paid == 0
	amount > agent.largest
}

reasons contains found("stale_index", soft, "the index is stale") if data.index.age_seconds > 60

reasons contains found("incomplete_history", soft, "the history is incomplete") if not agent.complete

rank := {"log": 1, "warn": 2, "block": 3}

worst := max({0} | {rank[reason.level] | some reason in reasons})

decision := ["allow", "log", "warn", "block"][worst]

# The least that OPA can answer.
verdict := {"decision": decision, "reasons": reasons}

# With the payee's facts, as the Gate answers.
answer := {"decision": decision, "reasons": reasons, "facts": facts}
