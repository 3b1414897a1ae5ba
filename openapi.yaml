# Written by `make openapi`.
openapi: 3.1.0
info:
  title: Venire
  version: 0.1.0
  description: Judges model output with a panel of models, and abstains when it is not sure. Verdicts
    and abstentions are 200; too few judges answering is an error. Unknown request fields are refused.
    Clients must tolerate new reply fields and new enum values.
paths:
  /v1/evaluations:
    post:
      operationId: create_evaluation
      summary: Have a panel judge one item
      description: 'A verdict and an abstention are both 200: look at `status`. Where too few judges answer,
        the reply is an error, with their ballots attached.'
      security:
      - key: []
      - {}
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/EvaluationRequest'
            examples:
              compare:
                value:
                  task: compare
                  input: What is 17 times 3?
                  criteria: The answer is correct.
                  candidates:
                  - output: '51'
                    author: gpt-6-luna
                  - output: '41'
              check against a reference:
                value:
                  task: check
                  input: Which planet is largest?
                  reference: Jupiter
                  candidates:
                  - output: That would be Jupiter.
              score for a persona:
                value:
                  task: score
                  input:
                  - role: user
                    content: What should I cook tonight?
                  persona:
                    diet: vegan
                    time to cook: 15 minutes
                  scale:
                  - 1
                  - 10
                  candidates:
                  - output: Slow-roast a leg of lamb.
                  metadata:
                    run: nightly
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Evaluation'
              examples:
                decided:
                  value:
                    id: ev_5c1f0e7a9b3d42c68e0a71f4
                    task: compare
                    status: decided
                    verdict: a
                    confidence: 0.91
                    confidence_source: stated
                    score:
                      raw: 0.97
                      adjusted: 0.91
                      adjustments:
                      - kind: position
                        delta: -0.06
                    abstention: null
                    guarantee: null
                    warnings: []
                    panel:
                      name: default
                      seated:
                      - haiku
                      recused:
                      - luna
                      conflicted: []
                    ballots:
                    - outcome: vote
                      judge: haiku
                      model: claude-haiku-5-5
                      served_model: claude-haiku-5-5
                      verdict: a
                      confidence_source: stated
                      justification: 17 times 3 is 51.
                      order: ab
                      confidence: 0.97
                    - outcome: vote
                      judge: haiku
                      model: claude-haiku-5-5
                      served_model: claude-haiku-5-5
                      verdict: a
                      confidence_source: stated
                      justification: 17 times 3 is 51.
                      order: ba
                      confidence: 0.85
                    usage:
                      calls: 2
                      input_tokens: 900
                      output_tokens: 48
                      cost_usd: 0.0001
                    cached: false
                    metadata: {}
                abstained:
                  value:
                    id: ev_5c1f0e7a9b3d42c68e0a71f4
                    task: compare
                    status: abstained
                    verdict: null
                    confidence: 0.91
                    confidence_source: stated
                    score:
                      raw: 0.97
                      adjusted: 0.91
                      adjustments:
                      - kind: position
                        delta: -0.06
                    abstention:
                      reason: low_confidence
                      leaning: a
                      detail: The judges are unsure. Confidence is 0.91, and 0.95 is needed.
                    guarantee: null
                    warnings: []
                    panel:
                      name: default
                      seated:
                      - haiku
                      recused:
                      - luna
                      conflicted: []
                    ballots:
                    - outcome: vote
                      judge: haiku
                      model: claude-haiku-5-5
                      served_model: claude-haiku-5-5
                      verdict: a
                      confidence_source: stated
                      justification: 17 times 3 is 51.
                      order: ab
                      confidence: 0.97
                    - outcome: vote
                      judge: haiku
                      model: claude-haiku-5-5
                      served_model: claude-haiku-5-5
                      verdict: a
                      confidence_source: stated
                      justification: 17 times 3 is 51.
                      order: ba
                      confidence: 0.85
                    usage:
                      calls: 2
                      input_tokens: 900
                      output_tokens: 48
                      cost_usd: 0.0001
                    cached: false
                    metadata: {}
        '400':
          description: '`malformed_json`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '401':
          description: '`unauthorized`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: '`forbidden`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '408':
          description: '`request_timeout`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '413':
          description: '`body_too_large`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '415':
          description: '`unsupported_encoding`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: '`invalid_request`, `item_rejected`, `limit_exceeded`, `unknown_panel`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '429':
          description: '`rate_limited`, `spend_cap_reached`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '502':
          description: '`judges_misconfigured`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: '`no_quorum`, `overloaded`, `warming_up`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '504':
          description: '`deadline_exceeded`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/rates:
    post:
      operationId: create_rate
      summary: Correct a judge's pass rate for its known errors
      security:
      - key: []
      - {}
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/RatesRequest'
            examples:
              a lenient judge:
                value:
                  judged:
                    positive: 400
                    total: 1000
                  labelled:
                    tp: 180
                    fn: 20
                    tn: 140
                    fp: 60
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/RateCorrection'
        '400':
          description: '`malformed_json`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '401':
          description: '`unauthorized`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: '`forbidden`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '408':
          description: '`request_timeout`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '413':
          description: '`body_too_large`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '415':
          description: '`unsupported_encoding`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: '`invalid_request`, `limit_exceeded`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '429':
          description: '`rate_limited`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: '`overloaded`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/judges:
    get:
      operationId: list_judges
      summary: List the judges, with the health that this replica sees
      security:
      - key: []
      - {}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/JudgeList'
        '401':
          description: '`unauthorized`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: '`forbidden`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '429':
          description: '`rate_limited`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: '`overloaded`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/panels:
    get:
      operationId: list_panels
      summary: List the panels
      security:
      - key: []
      - {}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PanelList'
        '401':
          description: '`unauthorized`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: '`forbidden`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '429':
          description: '`rate_limited`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: '`overloaded`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /healthz:
    get:
      operationId: get_health
      summary: Check that the process answers. Nothing outside it is asked
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Health'
  /readyz:
    get:
      operationId: get_readiness
      summary: Check that this replica wants traffic
      description: It does not while local judges load, or while it drains. Vendors and Redis have no
        say.
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Health'
        '503':
          description: '`shutting_down`, `warming_up`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /metrics:
    get:
      operationId: get_metrics
      summary: Scrape the metrics, in Prometheus's text format
      responses:
        '200':
          description: OK
          content:
            text/plain:
              schema:
                type: string
components:
  securitySchemes:
    key:
      type: http
      scheme: bearer
  schemas:
    Abstention:
      title: Abstention
      description: Why the panel gives no verdict.
      type: object
      properties:
        reason:
          enum:
          - conflicted
          - disagreement
          - insufficient_information
          - low_confidence
          - position_inconsistent
        leaning:
          description: 'Not a verdict: do not act on it.'
          anyOf:
          - type: string
          - type: number
          - type: 'null'
        detail:
          description: What would help, for a person to read.
          type: string
      required:
      - reason
      - leaning
      - detail
    AbstentionBallot:
      title: AbstentionBallot
      description: The judge answered that it cannot tell.
      type: object
      properties:
        outcome:
          enum:
          - abstention
        judge:
          type: string
        model:
          type: string
        served_model:
          description: The model that the vendor says answered.
          anyOf:
          - type: string
          - type: 'null'
          default: null
        order:
          description: 'For `compare`: the order in which the judge saw the pair.'
          anyOf:
          - enum:
            - ab
            - ba
          - type: 'null'
          default: null
        justification:
          anyOf:
          - type: string
          - type: 'null'
          default: null
      required:
      - outcome
      - judge
      - model
    Adjustment:
      title: Adjustment
      type: object
      properties:
        kind:
          enum:
          - position
          - self_preference
          - uncertainty
        delta:
          type: number
      required:
      - kind
      - delta
    Candidate:
      title: Candidate
      description: One output to be judged.
      type: object
      properties:
        output:
          description: Text, chat messages or any JSON value.
        author:
          description: The model that wrote it. Its family is recused; no judge sees the name.
          anyOf:
          - type: string
            maxLength: 512
          - type: 'null'
          default: null
      required:
      - output
      additionalProperties: false
    Evaluation:
      title: Evaluation
      description: A verdict, or an abstention. A panel that could not sit is an error instead.
      type: object
      properties:
        id:
          type: string
        task:
          enum:
          - check
          - compare
          - score
        status:
          enum:
          - abstained
          - decided
        verdict:
          description: '`pass` or `fail`; a number; `a`, `b` or `tie`. Null if abstained.'
          anyOf:
          - type: string
          - type: number
          - type: 'null'
        confidence:
          description: How likely the verdict, or the leaning, is right.
          type: number
          minimum: 0
          maximum: 1
        confidence_source:
          enum:
          - mixed
          - stated
          - tokens
        score:
          anyOf:
          - $ref: '#/components/schemas/Score'
          - type: 'null'
        abstention:
          anyOf:
          - $ref: '#/components/schemas/Abstention'
          - type: 'null'
        guarantee:
          description: 'Null: the error rate is not certified.'
          type: 'null'
        warnings:
          type: array
          items:
            $ref: '#/components/schemas/PanelWarning'
        panel:
          $ref: '#/components/schemas/SeatedPanel'
        ballots:
          type: array
          items:
            anyOf:
            - $ref: '#/components/schemas/VoteBallot'
            - $ref: '#/components/schemas/AbstentionBallot'
            - $ref: '#/components/schemas/FailureBallot'
            discriminator:
              propertyName: outcome
              mapping:
                vote: '#/components/schemas/VoteBallot'
                abstention: '#/components/schemas/AbstentionBallot'
                failure: '#/components/schemas/FailureBallot'
        usage:
          $ref: '#/components/schemas/Usage'
        cached:
          description: Whether earlier calls supplied every ballot.
          type: boolean
        metadata:
          type: object
      required:
      - id
      - task
      - status
      - verdict
      - confidence
      - confidence_source
      - score
      - abstention
      - guarantee
      - warnings
      - panel
      - ballots
      - usage
      - cached
      - metadata
    EvaluationRequest:
      title: EvaluationRequest
      description: An item, and the question to put to the panel.
      type: object
      properties:
        task:
          description: '`check` and `score` take one candidate, `compare` takes two.'
          enum:
          - check
          - compare
          - score
        candidates:
          type: array
          items:
            $ref: '#/components/schemas/Candidate'
          maxItems: 8
          minItems: 1
        input:
          description: 'What the candidates answer: text, or chat messages with tool calls.'
          anyOf:
          - type: string
          - type: array
            items:
              type: object
          - type: 'null'
          default: null
        criteria:
          description: 'What to judge by. Default: agreement with `reference`, else what the `persona`
            would prefer, else overall quality.'
          anyOf:
          - type: string
          - type: 'null'
          default: null
        reference:
          description: A gold answer, in any form of `output`.
          default: null
        context:
          description: Source passages.
          anyOf:
          - type: string
          - type: array
            items:
              type: string
          - type: 'null'
          default: null
        persona:
          description: 'Who the output is for: text or attributes.'
          anyOf:
          - type: string
          - type: object
          - type: 'null'
          default: null
        scale:
          description: 'For `score`: the worst and the best score. Default `[1, 5]`.'
          anyOf:
          - type: array
            minItems: 2
            maxItems: 2
            prefixItems:
            - type: number
              minimum: -1000000000.0
              maximum: 1000000000.0
            - type: number
              minimum: -1000000000.0
              maximum: 1000000000.0
            items: false
          - type: 'null'
          default: null
        tolerance:
          description: 'For `score`: how near counts as right. Default: a quarter of the scale.'
          anyOf:
          - type: number
            minimum: 0
          - type: 'null'
          default: null
        panel:
          description: A configured panel.
          type: string
          maxLength: 512
          minLength: 1
          default: default
        seat_key:
          description: Requests that share this key meet the same judges, whatever they hold.
          anyOf:
          - type: string
            maxLength: 512
            minLength: 1
          - type: 'null'
          default: null
        conflicts:
          description: What to do where judges of an author's family would have to sit.
          enum:
          - abstain
          - allow
          default: allow
        min_confidence:
          description: Abstain below this. Default 0.7, or 0.8 with a `persona`.
          anyOf:
          - type: number
            minimum: 0
            maximum: 1
          - type: 'null'
          default: null
        timeout_seconds:
          description: The total deadline. Default 60, or 600 with local judges.
          anyOf:
          - type: number
            exclusiveMinimum: 0
            maximum: 3600
          - type: 'null'
          default: null
        cache:
          description: '`refresh` writes without reading; `off` does neither.'
          enum:
          - 'off'
          - refresh
          - use
          default: use
        metadata:
          description: Echoed back. Never shown to a judge or part of a key.
          type: object
          default: {}
      required:
      - task
      - candidates
      additionalProperties: false
    FailureBallot:
      title: FailureBallot
      description: The judge gave no answer. This says nothing about the item.
      type: object
      properties:
        outcome:
          enum:
          - failure
        judge:
          type: string
        model:
          type: string
        served_model:
          description: The model that the vendor says answered.
          anyOf:
          - type: string
          - type: 'null'
          default: null
        order:
          description: 'For `compare`: the order in which the judge saw the pair.'
          anyOf:
          - enum:
            - ab
            - ba
          - type: 'null'
          default: null
        error:
          enum:
          - quota
          - rate_limited
          - refused
          - retired
          - timeout
          - too_long
          - truncated
          - unauthorized
          - unavailable
          - unreadable
        detail:
          type: string
      required:
      - outcome
      - judge
      - model
      - error
      - detail
    Health:
      title: Health
      type: object
      properties:
        status:
          enum:
          - ok
        version:
          type: string
      required:
      - status
      - version
    JudgeHealth:
      title: JudgeHealth
      description: As this replica sees it.
      type: object
      properties:
        breaker:
          description: '`closed` is healthy.'
          enum:
          - closed
          - open
          - probing
        last_error:
          description: Null once it has answered again.
          anyOf:
          - enum:
            - quota
            - rate_limited
            - refused
            - retired
            - timeout
            - too_long
            - truncated
            - unauthorized
            - unavailable
            - unreadable
          - type: 'null'
        cooldown_seconds:
          description: What is left of a pause after a 429.
          type: number
        p95_latency_seconds:
          anyOf:
          - type: number
          - type: 'null'
      required:
      - breaker
      - last_error
      - cooldown_seconds
      - p95_latency_seconds
    JudgeInfo:
      title: JudgeInfo
      type: object
      properties:
        name:
          type: string
        provider:
          type: string
        model:
          type: string
        families:
          description: Empty where unknown.
          type: array
          items:
            type: string
        health:
          $ref: '#/components/schemas/JudgeHealth'
      required:
      - name
      - provider
      - model
      - families
      - health
    JudgeList:
      title: JudgeList
      type: object
      properties:
        judges:
          type: array
          items:
            $ref: '#/components/schemas/JudgeInfo'
      required:
      - judges
    JudgedCounts:
      title: JudgedCounts
      description: What the judge said of the items whose rate is wanted.
      type: object
      properties:
        positive:
          description: Items that the judge passed.
          type: integer
          minimum: 0
          maximum: 1000000000000
        total:
          description: Items that the judge passed or failed.
          type: integer
          minimum: 0
          maximum: 1000000000000
      required:
      - positive
      - total
      additionalProperties: false
    LabelledCounts:
      title: LabelledCounts
      description: How the same judge did on other items, whose truth is known.
      type: object
      properties:
        tp:
          description: Labelled pass, judged pass.
          type: integer
          minimum: 0
          maximum: 1000000000000
        fn:
          description: Labelled pass, judged fail.
          type: integer
          minimum: 0
          maximum: 1000000000000
        tn:
          description: Labelled fail, judged fail.
          type: integer
          minimum: 0
          maximum: 1000000000000
        fp:
          description: Labelled fail, judged pass.
          type: integer
          minimum: 0
          maximum: 1000000000000
      required:
      - tp
      - fn
      - tn
      - fp
      additionalProperties: false
    Note:
      title: Note
      description: Something to know before quoting a figure.
      type: object
      properties:
        code:
          description: 'Stable: branch on this, not on `detail`.'
          enum:
          - disconnected_authors
          - duplicates
          - error_rates_assumed
          - few_groups
          - few_labels
          - inconsistent_counts
          - judge_error_ignored
          - labels_look_chosen
          - mixed_tasks
          - style_not_identifiable
          - targeted_labels
          - too_many_authors
          - undecided_rows
          - unknown_key
          - unmatched_rows
          - weak_judge
        detail:
          type: string
      required:
      - code
      - detail
    PanelInfo:
      title: PanelInfo
      type: object
      properties:
        name:
          type: string
        judges:
          description: The pool.
          type: array
          items:
            type: string
        seats:
          type: integer
        quorum:
          type: integer
      required:
      - name
      - judges
      - seats
      - quorum
    PanelList:
      title: PanelList
      type: object
      properties:
        panels:
          type: array
          items:
            $ref: '#/components/schemas/PanelInfo'
      required:
      - panels
    PanelWarning:
      title: PanelWarning
      type: object
      properties:
        code:
          enum:
          - conflicted_judges
          - self_preference_uncorrected
          - short_handed
          - single_family
          - unknown_family
        detail:
          type: string
      required:
      - code
      - detail
    Problem:
      title: Problem
      description: Something went wrong. This is never an opinion about the item.
      type: object
      properties:
        type:
          type: string
        title:
          type: string
        status:
          type: integer
        detail:
          type: string
        code:
          description: 'Stable: branch on this, not on `detail`.'
          type: string
        retryable:
          description: Whether the same request may succeed later.
          type: boolean
        field:
          description: The request field at fault.
          anyOf:
          - type: string
          - type: 'null'
          default: null
        limit:
          description: The name of the limit that was hit.
          anyOf:
          - type: string
          - type: 'null'
          default: null
        ballots:
          description: Where judges were asked.
          anyOf:
          - type: array
            items:
              anyOf:
              - $ref: '#/components/schemas/VoteBallot'
              - $ref: '#/components/schemas/AbstentionBallot'
              - $ref: '#/components/schemas/FailureBallot'
              discriminator:
                propertyName: outcome
                mapping:
                  vote: '#/components/schemas/VoteBallot'
                  abstention: '#/components/schemas/AbstentionBallot'
                  failure: '#/components/schemas/FailureBallot'
          - type: 'null'
          default: null
        usage:
          anyOf:
          - $ref: '#/components/schemas/Usage'
          - type: 'null'
          default: null
      required:
      - type
      - title
      - status
      - detail
      - code
      - retryable
    RateCorrection:
      title: RateCorrection
      description: A pass rate with the judge's errors taken out.
      type: object
      properties:
        raw:
          description: The share that the judge passed.
          type: number
        corrected:
          description: (raw + TNR - 1) / (TPR + TNR - 1), in 0 to 1.
          type: number
        interval:
          description: Carries the error of both samples.
          type: array
          minItems: 2
          maxItems: 2
          prefixItems:
          - type: number
          - type: number
          items: false
        method:
          enum:
          - tpr_tnr
        confidence:
          type: number
        tpr:
          description: The share of true passes that the judge passed.
          type: number
        tnr:
          description: The share of true fails that the judge failed.
          type: number
        notes:
          type: array
          items:
            $ref: '#/components/schemas/Note'
      required:
      - raw
      - corrected
      - interval
      - method
      - confidence
      - tpr
      - tnr
      - notes
    RatesRequest:
      title: RatesRequest
      description: A judge's pass rate, and the counts from which to correct it.
      type: object
      properties:
        judged:
          $ref: '#/components/schemas/JudgedCounts'
        labelled:
          $ref: '#/components/schemas/LabelledCounts'
        confidence:
          description: How often intervals hold the truth.
          type: number
          minimum: 0.5
          maximum: 0.9999
          default: 0.95
      required:
      - judged
      - labelled
      additionalProperties: false
    Score:
      title: Score
      description: The probability of `pass` or of `a` (a tie counts half), or the score on the scale.
      type: object
      properties:
        raw:
          description: The plain mean of the votes; `ab` ones for `compare`.
          type: number
        adjusted:
          description: '`raw` plus every `delta`.'
          type: number
        adjustments:
          type: array
          items:
            $ref: '#/components/schemas/Adjustment'
      required:
      - raw
      - adjusted
      - adjustments
    SeatedPanel:
      title: SeatedPanel
      type: object
      properties:
        name:
          type: string
        seated:
          description: The judges whose ballots count.
          type: array
          items:
            type: string
        recused:
          description: Kept off, as of an author's family.
          type: array
          items:
            type: string
        conflicted:
          description: Seated although of an author's family.
          type: array
          items:
            type: string
      required:
      - name
      - seated
      - recused
      - conflicted
    Usage:
      title: Usage
      description: What this request spent, retries included.
      type: object
      properties:
        calls:
          type: integer
          default: 0
        input_tokens:
          type: integer
          default: 0
        output_tokens:
          type: integer
          default: 0
        cost_usd:
          description: Null where a price is unknown.
          anyOf:
          - type: number
          - type: 'null'
          default: 0.0
      required: []
    VoteBallot:
      title: VoteBallot
      description: The judge gave a verdict. It speaks in the caller's order, whichever the judge saw.
      type: object
      properties:
        outcome:
          enum:
          - vote
        judge:
          type: string
        model:
          type: string
        served_model:
          description: The model that the vendor says answered.
          anyOf:
          - type: string
          - type: 'null'
          default: null
        order:
          description: 'For `compare`: the order in which the judge saw the pair.'
          anyOf:
          - enum:
            - ab
            - ba
          - type: 'null'
          default: null
        verdict:
          anyOf:
          - type: string
          - type: number
        confidence:
          type: number
          minimum: 0
          maximum: 1
        confidence_source:
          description: '`stated` by the judge, or its `tokens`'' probabilities.'
          enum:
          - stated
          - tokens
          default: stated
        justification:
          anyOf:
          - type: string
          - type: 'null'
          default: null
      required:
      - outcome
      - judge
      - model
      - verdict
      - confidence
