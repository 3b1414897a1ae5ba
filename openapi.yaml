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
    get:
      operationId: list_evaluations
      summary: List stored evaluations, newest first
      security:
      - key: []
      - {}
      parameters:
      - name: monitor
        in: query
        required: false
        schema:
          type: string
          maxLength: 128
          minLength: 1
          pattern: ^[^\x00-\x1f]+$
      - name: metadata
        in: query
        required: false
        description: '`metadata.KEY=VALUE`: those with this text, number or boolean there.'
        schema:
          type: object
          additionalProperties:
            type: string
          propertyNames:
            pattern: ^metadata\.
      - name: since
        in: query
        required: false
        description: 'From this date or time on: ISO 8601, in UTC by default.'
        schema:
          type: string
      - name: until
        in: query
        required: false
        description: Before this date or time.
        schema:
          type: string
      - name: status
        in: query
        required: false
        description: '`pending` while queued.'
        schema:
          enum:
          - abstained
          - decided
          - failed
          - pending
      - name: verdict
        in: query
        required: false
        description: For a `score` with a `pass_mark`, `pass` or `fail`.
        schema:
          type: string
      - name: batch
        in: query
        required: false
        description: A batch's id.
        schema:
          type: string
          pattern: ^\w{1,64}$
      - name: labelled
        in: query
        required: false
        description: Whether it has a label.
        schema:
          type: boolean
      - name: after
        in: query
        required: false
        description: The `next` of the page before.
        schema:
          type: string
      - name: limit
        in: query
        required: false
        schema:
          type: integer
          minimum: 1
          maximum: 1000
          default: 20
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/EvaluationList'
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
        '409':
          description: '`history_disabled`, `unknown_format`'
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
        '431':
          description: '`headers_too_large`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: '`overloaded`, `store_unavailable`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
    post:
      operationId: create_evaluation
      summary: Have a panel judge one item
      description: 'A verdict and an abstention are both 200: look at `status`. Where too few judges answer,
        the reply is an error, with their ballots attached. A request that `sample_rate` passes over gets
        204.'
      security:
      - key: []
      - {}
      parameters:
      - name: Prefer
        in: header
        description: '`respond-async`: answer 202 at once, and put the result in history.'
        schema:
          type: string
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
        '202':
          description: Accepted
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/QueuedEvaluation'
        '204':
          description: No Content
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
        '409':
          description: '`history_disabled`, `unknown_format`'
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
          description: '`invalid_request`, `item_rejected`, `limit_exceeded`, `unknown_calibration`, `unknown_panel`,
            `unknown_rubric`'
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
        '431':
          description: '`headers_too_large`'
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
          description: '`no_quorum`, `overloaded`, `store_unavailable`, `warming_up`'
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
  /v1/evaluations/export:
    get:
      operationId: export_evaluations
      summary: Export stored requests and their labels, oldest first, as the rows of a batch
      security:
      - key: []
      - {}
      parameters:
      - name: monitor
        in: query
        required: false
        schema:
          type: string
          maxLength: 128
          minLength: 1
          pattern: ^[^\x00-\x1f]+$
      - name: metadata
        in: query
        required: false
        description: '`metadata.KEY=VALUE`: those with this text, number or boolean there.'
        schema:
          type: object
          additionalProperties:
            type: string
          propertyNames:
            pattern: ^metadata\.
      - name: since
        in: query
        required: false
        description: 'From this date or time on: ISO 8601, in UTC by default.'
        schema:
          type: string
      - name: until
        in: query
        required: false
        description: Before this date or time.
        schema:
          type: string
      - name: status
        in: query
        required: false
        description: '`pending` while queued.'
        schema:
          enum:
          - abstained
          - decided
          - failed
          - pending
      - name: verdict
        in: query
        required: false
        description: For a `score` with a `pass_mark`, `pass` or `fail`.
        schema:
          type: string
      - name: batch
        in: query
        required: false
        description: A batch's id.
        schema:
          type: string
          pattern: ^\w{1,64}$
      - name: labelled
        in: query
        required: false
        description: Whether it has a label.
        schema:
          type: boolean
      responses:
        '200':
          description: OK
          content:
            application/x-ndjson:
              schema:
                type: string
              x-itemSchema:
                $ref: '#/components/schemas/BatchRow'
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
        '409':
          description: '`history_disabled`, `unknown_format`'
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
        '431':
          description: '`headers_too_large`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: '`overloaded`, `store_unavailable`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/evaluations/{id}:
    delete:
      operationId: delete_evaluation
      summary: Erase a stored evaluation, from trends too
      description: A copy in a calibration or in the cache stays.
      security:
      - key: []
      - {}
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
      responses:
        '204':
          description: No Content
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
        '404':
          description: '`not_found`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '409':
          description: '`history_disabled`, `unknown_format`'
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
        '431':
          description: '`headers_too_large`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: '`overloaded`, `store_unavailable`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
    get:
      operationId: get_evaluation
      summary: Get a stored request, with its result and its label
      security:
      - key: []
      - {}
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/StoredEvaluation'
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
        '404':
          description: '`not_found`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '409':
          description: '`history_disabled`, `unknown_format`'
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
        '431':
          description: '`headers_too_large`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: '`overloaded`, `store_unavailable`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/evaluations/{id}/label:
    put:
      operationId: label_evaluation
      summary: Attach the right answer to a stored evaluation
      description: The label is `targeted`, unless Venire drew the item in a sample.
      security:
      - key: []
      - {}
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/LabelAnswer'
            examples:
              a complaint:
                value:
                  label: fail
                  note: It is 51.
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/StoredEvaluation'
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
        '404':
          description: '`not_found`'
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
        '409':
          description: '`already_answered`, `calibration_mounted`, `history_disabled`, `unknown_format`'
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
          description: '`invalid_request`, `limit_exceeded`, `unknown_calibration`, `unknown_panel`'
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
        '431':
          description: '`headers_too_large`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: '`overloaded`, `store_unavailable`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/samples:
    post:
      operationId: create_sample
      summary: Draw a random sample of a monitor's history, to be labelled
      description: Its labels correct the monitor's rate.
      security:
      - key: []
      - {}
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/SampleRequest'
            examples:
              a hundred:
                value:
                  monitor: support
                  size: 100
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Sample'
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
        '409':
          description: '`calibration_mounted`, `history_disabled`, `unknown_format`'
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
          description: '`invalid_request`, `limit_exceeded`, `unknown_calibration`, `unknown_panel`'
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
        '431':
          description: '`headers_too_large`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: '`overloaded`, `store_unavailable`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/trends:
    get:
      operationId: get_trends
      summary: Get rates, costs and judges' figures over time, and by metadata
      security:
      - key: []
      - {}
      parameters:
      - name: monitor
        in: query
        required: false
        schema:
          type: string
          maxLength: 128
          minLength: 1
          pattern: ^[^\x00-\x1f]+$
      - name: metadata
        in: query
        required: false
        description: '`metadata.KEY=VALUE`: those with this text, number or boolean there.'
        schema:
          type: object
          additionalProperties:
            type: string
          propertyNames:
            pattern: ^metadata\.
      - name: since
        in: query
        required: false
        description: 'From this date or time on: ISO 8601, in UTC by default.'
        schema:
          type: string
      - name: until
        in: query
        required: false
        description: Before this date or time.
        schema:
          type: string
      - name: by
        in: query
        required: false
        description: '`hour` or `day` (in UTC), `monitor`, and up to three `metadata.KEY`.'
        schema:
          type: array
          items:
            type: string
      - name: confidence
        in: query
        required: false
        description: How often intervals hold the truth.
        schema:
          type: number
          minimum: 0.5
          maximum: 0.9999
          default: 0.95
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Trend'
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
        '409':
          description: '`history_disabled`, `unknown_format`'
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
        '431':
          description: '`headers_too_large`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: '`overloaded`, `store_unavailable`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/batches:
    get:
      operationId: list_batches
      summary: List batches, newest first
      security:
      - key: []
      - {}
      parameters:
      - name: after
        in: query
        required: false
        description: The `next` of the page before.
        schema:
          type: string
      - name: limit
        in: query
        required: false
        schema:
          type: integer
          minimum: 1
          maximum: 100
          default: 20
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/BatchList'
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
        '431':
          description: '`headers_too_large`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: '`overloaded`, `store_unavailable`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
    post:
      operationId: create_batch
      summary: Upload rows to be judged in the background
      description: One evaluation request on each line. A malformed row becomes a failed result, and the
        rest go on. An upload with no good row is refused. Nothing is judged until the whole upload has
        arrived. A dry run answers 200. With a file's `Content-Type`, or as a multipart form, the body
        is read as `venire judge` reads a file, and the reply's `reading` says how.
      security:
      - key: []
      - {}
      parameters:
      - name: column
        in: query
        required: false
        description: 'For a file: `FIELD=NAME`, where NAME may be a dotted path. May be repeated.'
        schema:
          type: array
          items:
            type: string
      - name: rows
        in: query
        required: false
        description: 'For a file: the path to its list of rows, or the sheet.'
        schema:
          type: string
      - name: labels_as
        in: query
        required: false
        description: 'For a file: what its labels mean, as in `1=a,2=b`.'
        schema:
          type: string
      - name: encoding
        in: query
        required: false
        description: 'For a file: its text encoding, such as `cp1250`.'
        schema:
          type: string
      - name: allow_malformed
        in: query
        required: false
        description: 'For a file: count rows that cannot be read as failed, instead of refusing it.'
        schema:
          type: boolean
          default: false
      - name: task
        in: query
        required: false
        description: 'For a file: the task of rows that give none.'
        schema:
          enum:
          - check
          - classify
          - compare
          - rank
          - score
      - name: criteria
        in: query
        required: false
        description: 'For a file: the default, written as in a cell.'
        schema:
          type: string
      - name: rubric
        in: query
        required: false
        description: 'For a file: the default, written as in a cell.'
        schema:
          type: string
      - name: checklist
        in: query
        required: false
        description: 'For a file: the default, written as in a cell.'
        schema:
          type: string
      - name: labels
        in: query
        required: false
        description: 'For a file: the default, written as in a cell.'
        schema:
          type: string
      - name: scale
        in: query
        required: false
        description: 'For a file: the default, written as in a cell.'
        schema:
          type: string
      - name: pass_mark
        in: query
        required: false
        description: 'For a file: the default, written as in a cell.'
        schema:
          type: string
      - name: panel
        in: query
        required: false
        description: 'For a file: the default, written as in a cell.'
        schema:
          type: string
      - name: min_confidence
        in: query
        required: false
        description: 'For a file: the default, written as in a cell.'
        schema:
          type: string
      - name: calibration
        in: query
        required: false
        description: 'For a file: the default, written as in a cell.'
        schema:
          type: string
      - name: max_error
        in: query
        required: false
        description: 'For a file: the default, written as in a cell.'
        schema:
          type: string
      - name: max_false_pass
        in: query
        required: false
        description: 'For a file: the default, written as in a cell.'
        schema:
          type: string
      - name: cache
        in: query
        required: false
        description: 'For a file: the default, written as in a cell.'
        schema:
          type: string
      - name: examples
        in: query
        required: false
        description: 'For a file: the default, written as in a cell.'
        schema:
          type: string
      - name: answer_first
        in: query
        required: false
        description: 'For a file: the default, written as in a cell.'
        schema:
          type: string
      - name: keep_thinking
        in: query
        required: false
        description: 'For a file: the default, written as in a cell.'
        schema:
          type: string
      - name: claims
        in: query
        required: false
        description: 'For a file: the default, written as in a cell.'
        schema:
          type: string
      - name: dry_run
        in: query
        required: false
        description: Estimate calls and cost; store nothing.
        schema:
          type: boolean
          default: false
      - name: name
        in: query
        required: false
        description: 'Default: the name of a form''s file.'
        schema:
          type: string
          maxLength: 512
          minLength: 1
      - name: Idempotency-Key
        in: header
        description: The same key and body again give the batch that they first made.
        schema:
          type: string
      requestBody:
        required: true
        content:
          application/x-ndjson:
            schema:
              type: string
            x-itemSchema:
              $ref: '#/components/schemas/BatchRow'
            examples:
              two checks:
                value: '{"custom_id": "q1", "task": "check", "input": "What is 17 times 3?", "candidates":
                  [{"output": "51"}], "label": "pass"}

                  {"custom_id": "q2", "task": "check", "input": "What is 12 times 12?", "candidates":
                  [{"output": "124"}]}

                  '
          text/csv:
            schema:
              type: string
              format: binary
          text/tab-separated-values:
            schema:
              type: string
              format: binary
          application/vnd.openxmlformats-officedocument.spreadsheetml.sheet:
            schema:
              type: string
              format: binary
          application/vnd.apache.parquet:
            schema:
              type: string
              format: binary
          application/gzip:
            schema:
              type: string
              format: binary
          multipart/form-data:
            schema:
              type: object
              properties:
                file:
                  type: string
                  format: binary
              required:
              - file
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/BatchEstimate'
        '202':
          description: Accepted
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Batch'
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
          description: '`idempotency_key_reused`, `invalid_request`, `limit_exceeded`'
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
        '431':
          description: '`headers_too_large`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: '`overloaded`, `store_unavailable`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/batches/{id}:
    delete:
      operationId: delete_batch
      summary: Stop a batch, and erase its rows, in history too, its results and its `Idempotency-Key`
      security:
      - key: []
      - {}
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
      responses:
        '204':
          description: No Content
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
        '404':
          description: '`not_found`'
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
        '431':
          description: '`headers_too_large`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: '`overloaded`, `store_unavailable`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
    get:
      operationId: get_batch
      summary: See how far a batch has come
      security:
      - key: []
      - {}
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Batch'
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
        '404':
          description: '`not_found`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '409':
          description: '`unknown_format`'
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
        '431':
          description: '`headers_too_large`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: '`overloaded`, `store_unavailable`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/batches/{id}/results:
    get:
      operationId: get_batch_results
      summary: Read a batch's results, in input order
      description: Rows that have no result yet are left out. For the next page, pass the last `line`
        as `after`.
      security:
      - key: []
      - {}
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
      - name: status
        in: query
        required: false
        description: Only rows with this status.
        schema:
          enum:
          - abstained
          - decided
          - failed
      - name: verdict
        in: query
        required: false
        description: 'Only rows with this verdict: `pass` or `fail` under a `pass_mark`.'
        schema:
          type: string
      - name: after
        in: query
        required: false
        description: Only rows after this `line`.
        schema:
          type: integer
          minimum: 0
          default: 0
      - name: limit
        in: query
        required: false
        description: At most so many.
        schema:
          type: integer
          minimum: 1
      - name: include
        in: query
        required: false
        description: Add each row's request, from history.
        schema:
          enum:
          - request
      responses:
        '200':
          description: OK
          content:
            application/x-ndjson:
              schema:
                type: string
              x-itemSchema:
                $ref: '#/components/schemas/BatchResult'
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
        '404':
          description: '`not_found`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '409':
          description: '`history_disabled`, `unknown_format`'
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
        '431':
          description: '`headers_too_large`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: '`overloaded`, `store_unavailable`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/batches/{id}/export:
    get:
      operationId: export_batch
      summary: Download the results so far as a file, which can be labelled and sent back
      description: It is the file that `venire judge --output` writes. It has the text of the rows that
        history has.
      security:
      - key: []
      - {}
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
      - name: format
        in: query
        required: false
        schema:
          enum:
          - csv
          - jsonl
          - parquet
          - xlsx
          default: csv
      responses:
        '200':
          description: OK
          content:
            application/x-ndjson:
              schema:
                type: string
              x-itemSchema:
                type: object
            text/csv:
              schema:
                type: string
                format: binary
            application/vnd.openxmlformats-officedocument.spreadsheetml.sheet:
              schema:
                type: string
                format: binary
            application/vnd.apache.parquet:
              schema:
                type: string
                format: binary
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
        '404':
          description: '`not_found`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '409':
          description: '`unknown_format`'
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
        '431':
          description: '`headers_too_large`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: '`overloaded`, `store_unavailable`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/batches/{id}/report:
    get:
      operationId: get_batch_report
      summary: Get a batch's rate, with its interval, and more
      security:
      - key: []
      - {}
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
      - name: by
        in: query
        required: false
        description: '`metadata` keys to break the rate down by: with commas, or repeated.'
        schema:
          type: string
      - name: confidence
        in: query
        required: false
        description: How often intervals hold the truth.
        schema:
          type: number
          minimum: 0.5
          maximum: 0.9999
          default: 0.95
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Report'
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
        '404':
          description: '`not_found`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '409':
          description: '`unknown_format`'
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
        '431':
          description: '`headers_too_large`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: '`overloaded`, `store_unavailable`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/batches/{id}/difference:
    get:
      operationId: get_batch_difference
      summary: Compare a batch with a baseline, on the `custom_id`s that they share
      security:
      - key: []
      - {}
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
      - name: baseline
        in: query
        required: true
        description: The id of the batch to compare with.
        schema:
          type: string
      - name: confidence
        in: query
        required: false
        description: How often intervals hold the truth.
        schema:
          type: number
          minimum: 0.5
          maximum: 0.9999
          default: 0.95
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Difference'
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
        '404':
          description: '`not_found`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '409':
          description: '`unknown_format`'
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
        '431':
          description: '`headers_too_large`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: '`overloaded`, `store_unavailable`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/batches/{id}/cancel:
    post:
      operationId: cancel_batch
      summary: Stop a batch, keeping its results
      description: Rows that are with the judges still get theirs. A finished batch stays as it is.
      security:
      - key: []
      - {}
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Batch'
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
        '404':
          description: '`not_found`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '409':
          description: '`unknown_format`'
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
        '431':
          description: '`headers_too_large`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: '`overloaded`, `store_unavailable`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/batches/{id}/retry:
    post:
      operationId: retry_batch
      summary: Judge a batch's failed rows again, and resume it if it was cancelled
      description: Rows that were malformed when they were uploaded stay failed.
      security:
      - key: []
      - {}
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
      - name: allow_new_judges
        in: query
        required: false
        description: Go on even if the judges have changed since the upload.
        schema:
          type: boolean
          default: false
      responses:
        '202':
          description: Accepted
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Batch'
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
        '404':
          description: '`not_found`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '409':
          description: '`judges_changed`, `unknown_format`'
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
        '431':
          description: '`headers_too_large`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: '`overloaded`, `store_unavailable`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/calibrations/{name}:
    delete:
      operationId: delete_calibration
      summary: Erase a calibration, with its labels and its versions
      security:
      - key: []
      - {}
      parameters:
      - name: name
        in: path
        required: true
        schema:
          type: string
      responses:
        '204':
          description: No Content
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
        '404':
          description: '`not_found`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '409':
          description: '`calibration_mounted`, `unknown_format`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: '`invalid_request`'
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
        '431':
          description: '`headers_too_large`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: '`overloaded`, `store_unavailable`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
    get:
      operationId: get_calibration
      summary: See a calibration's state, and the report of its active version
      security:
      - key: []
      - {}
      parameters:
      - name: name
        in: path
        required: true
        schema:
          type: string
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/CalibrationState'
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
        '404':
          description: '`not_found`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '409':
          description: '`unknown_format`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: '`invalid_request`'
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
        '431':
          description: '`headers_too_large`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: '`overloaded`, `store_unavailable`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
    put:
      operationId: put_calibration
      summary: Make a calibration, or set its scope
      description: What its labels answer is fixed while it has labels or versions. The panel, the tolerance
        and the way of fitting may change, and apply from the next fit. So do reworded `criteria`, with
        `keep_labels=true`.
      security:
      - key: []
      - {}
      parameters:
      - name: name
        in: path
        required: true
        schema:
          type: string
      - name: keep_labels
        in: query
        required: false
        description: 'Reword `criteria`: the labels hold under the new wording too.'
        schema:
          type: boolean
          default: false
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/CalibrationScope'
            examples:
              support replies:
                value:
                  task: check
                  criteria: The reply solves the problem.
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/CalibrationState'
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
        '404':
          description: '`not_found`'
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
        '409':
          description: '`calibration_mounted`, `scope_fixed`, `unknown_format`'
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
          description: '`invalid_request`, `limit_exceeded`, `unknown_panel`, `unknown_rubric`'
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
        '431':
          description: '`headers_too_large`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: '`overloaded`, `store_unavailable`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/calibrations:
    get:
      operationId: list_calibrations
      summary: List calibrations, by name
      security:
      - key: []
      - {}
      parameters:
      - name: after
        in: query
        required: false
        description: The `next` of the page before.
        schema:
          type: string
      - name: limit
        in: query
        required: false
        schema:
          type: integer
          minimum: 1
          maximum: 100
          default: 20
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/CalibrationList'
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
        '431':
          description: '`headers_too_large`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: '`overloaded`, `store_unavailable`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/calibrations/{name}/labels:
    delete:
      operationId: delete_labels
      summary: Erase every label, and stop a fit under way. Versions stay
      security:
      - key: []
      - {}
      parameters:
      - name: name
        in: path
        required: true
        schema:
          type: string
      responses:
        '204':
          description: No Content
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
        '404':
          description: '`not_found`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '409':
          description: '`calibration_mounted`, `unknown_format`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: '`invalid_request`'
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
        '431':
          description: '`headers_too_large`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: '`overloaded`, `store_unavailable`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
    get:
      operationId: get_labels
      summary: Export the labels, in the order of their arrival and in a form that can be posted again
      security:
      - key: []
      - {}
      parameters:
      - name: name
        in: path
        required: true
        schema:
          type: string
      responses:
        '200':
          description: OK
          content:
            application/x-ndjson:
              schema:
                type: string
              x-itemSchema:
                $ref: '#/components/schemas/LabelRow'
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
        '404':
          description: '`not_found`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '409':
          description: '`calibration_mounted`, `unknown_format`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: '`invalid_request`'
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
        '431':
          description: '`headers_too_large`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: '`overloaded`, `store_unavailable`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
    post:
      operationId: add_labels
      summary: Store labels
      description: One evaluation request with its `label` on each line. Duplicates are counted, and conflicts
        and malformed rows are listed; the rest are stored before the reply. It is safe to repeat. The
        body may also be a file, as for a batch. Its rows with no label are left out.
      security:
      - key: []
      - {}
      parameters:
      - name: name
        in: path
        required: true
        schema:
          type: string
      - name: column
        in: query
        required: false
        description: 'For a file: `FIELD=NAME`, where NAME may be a dotted path. May be repeated.'
        schema:
          type: array
          items:
            type: string
      - name: rows
        in: query
        required: false
        description: 'For a file: the path to its list of rows, or the sheet.'
        schema:
          type: string
      - name: labels_as
        in: query
        required: false
        description: 'For a file: what its labels mean, as in `1=a,2=b`.'
        schema:
          type: string
      - name: encoding
        in: query
        required: false
        description: 'For a file: its text encoding, such as `cp1250`.'
        schema:
          type: string
      - name: allow_malformed
        in: query
        required: false
        description: 'For a file: count rows that cannot be read as failed, instead of refusing it.'
        schema:
          type: boolean
          default: false
      - name: task
        in: query
        required: false
        description: 'For a file: the task of rows that give none.'
        schema:
          enum:
          - check
          - classify
          - compare
          - rank
          - score
      - name: criteria
        in: query
        required: false
        description: 'For a file: the default, written as in a cell.'
        schema:
          type: string
      - name: rubric
        in: query
        required: false
        description: 'For a file: the default, written as in a cell.'
        schema:
          type: string
      - name: checklist
        in: query
        required: false
        description: 'For a file: the default, written as in a cell.'
        schema:
          type: string
      - name: labels
        in: query
        required: false
        description: 'For a file: the default, written as in a cell.'
        schema:
          type: string
      - name: scale
        in: query
        required: false
        description: 'For a file: the default, written as in a cell.'
        schema:
          type: string
      - name: pass_mark
        in: query
        required: false
        description: 'For a file: the default, written as in a cell.'
        schema:
          type: string
      - name: panel
        in: query
        required: false
        description: 'For a file: the default, written as in a cell.'
        schema:
          type: string
      - name: min_confidence
        in: query
        required: false
        description: 'For a file: the default, written as in a cell.'
        schema:
          type: string
      - name: calibration
        in: query
        required: false
        description: 'For a file: the default, written as in a cell.'
        schema:
          type: string
      - name: max_error
        in: query
        required: false
        description: 'For a file: the default, written as in a cell.'
        schema:
          type: string
      - name: max_false_pass
        in: query
        required: false
        description: 'For a file: the default, written as in a cell.'
        schema:
          type: string
      - name: cache
        in: query
        required: false
        description: 'For a file: the default, written as in a cell.'
        schema:
          type: string
      - name: examples
        in: query
        required: false
        description: 'For a file: the default, written as in a cell.'
        schema:
          type: string
      - name: answer_first
        in: query
        required: false
        description: 'For a file: the default, written as in a cell.'
        schema:
          type: string
      - name: keep_thinking
        in: query
        required: false
        description: 'For a file: the default, written as in a cell.'
        schema:
          type: string
      - name: claims
        in: query
        required: false
        description: 'For a file: the default, written as in a cell.'
        schema:
          type: string
      - name: replace
        in: query
        required: false
        description: Let a conflicting row take the stored label's place.
        schema:
          type: boolean
          default: false
      requestBody:
        required: true
        content:
          application/x-ndjson:
            schema:
              type: string
            x-itemSchema:
              $ref: '#/components/schemas/LabelRow'
            examples:
              two labels:
                value: '{"input": "17 times 3?", "candidates": [{"output": "51"}], "label": "pass"}

                  {"input": "12 times 12?", "candidates": [{"output": "124"}], "label": "fail"}

                  '
          text/csv:
            schema:
              type: string
              format: binary
          text/tab-separated-values:
            schema:
              type: string
              format: binary
          application/vnd.openxmlformats-officedocument.spreadsheetml.sheet:
            schema:
              type: string
              format: binary
          application/vnd.apache.parquet:
            schema:
              type: string
              format: binary
          application/gzip:
            schema:
              type: string
              format: binary
          multipart/form-data:
            schema:
              type: object
              properties:
                file:
                  type: string
                  format: binary
              required:
              - file
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/LabelReceipt'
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
        '404':
          description: '`not_found`'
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
        '409':
          description: '`calibration_mounted`, `unknown_format`'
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
          description: '`invalid_request`, `limit_exceeded`, `unknown_panel`'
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
        '431':
          description: '`headers_too_large`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: '`overloaded`, `store_unavailable`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/calibrations/{name}/labels/{id}:
    delete:
      operationId: delete_label
      summary: Erase one label, with its history and notes. A fit under way starts again without it
      security:
      - key: []
      - {}
      parameters:
      - name: name
        in: path
        required: true
        schema:
          type: string
      - name: id
        in: path
        required: true
        schema:
          type: string
      responses:
        '204':
          description: No Content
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
        '404':
          description: '`not_found`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '409':
          description: '`calibration_mounted`, `unknown_format`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: '`invalid_request`'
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
        '431':
          description: '`headers_too_large`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: '`overloaded`, `store_unavailable`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
    get:
      operationId: get_label
      summary: See one label, with who gave it and when, and what it said before
      security:
      - key: []
      - {}
      parameters:
      - name: name
        in: path
        required: true
        schema:
          type: string
      - name: id
        in: path
        required: true
        schema:
          type: string
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/StoredLabel'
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
        '404':
          description: '`not_found`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '409':
          description: '`calibration_mounted`, `unknown_format`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: '`invalid_request`'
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
        '431':
          description: '`headers_too_large`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: '`overloaded`, `store_unavailable`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
    put:
      operationId: change_label
      summary: Correct a label, or its note
      description: If the panel's verdict on it has been shown, the correction trains and `blind_label`
        certifies.
      security:
      - key: []
      - {}
      parameters:
      - name: name
        in: path
        required: true
        schema:
          type: string
      - name: id
        in: path
        required: true
        schema:
          type: string
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/LabelChange'
            examples:
              a fail:
                value:
                  label: fail
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/StoredLabel'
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
        '404':
          description: '`not_found`'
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
        '409':
          description: '`calibration_mounted`, `unknown_format`'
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
          description: '`invalid_request`, `limit_exceeded`, `unknown_panel`'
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
        '431':
          description: '`headers_too_large`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: '`overloaded`, `store_unavailable`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/calibrations/{name}/fit:
    post:
      operationId: fit_calibration
      summary: Judge the labelled items, fit, and activate a new version
      description: 'Every judge of the panel is asked about every label, except where its ballot is cached.
        With too few labels but 50 items in the review queue, the first version is provisional. With `activate=false`
        the version is staged: only requests that name its number get it. Only a dry run reads the body:
        labels to price with the stored ones. The first of them may give scope fields, so that a calibration
        can be priced before it is made.'
      security:
      - key: []
      - {}
      parameters:
      - name: name
        in: path
        required: true
        schema:
          type: string
      - name: column
        in: query
        required: false
        description: 'For a file: `FIELD=NAME`, where NAME may be a dotted path. May be repeated.'
        schema:
          type: array
          items:
            type: string
      - name: rows
        in: query
        required: false
        description: 'For a file: the path to its list of rows, or the sheet.'
        schema:
          type: string
      - name: labels_as
        in: query
        required: false
        description: 'For a file: what its labels mean, as in `1=a,2=b`.'
        schema:
          type: string
      - name: encoding
        in: query
        required: false
        description: 'For a file: its text encoding, such as `cp1250`.'
        schema:
          type: string
      - name: allow_malformed
        in: query
        required: false
        description: 'For a file: count rows that cannot be read as failed, instead of refusing it.'
        schema:
          type: boolean
          default: false
      - name: task
        in: query
        required: false
        description: 'For a file: the task of rows that give none.'
        schema:
          enum:
          - check
          - classify
          - compare
          - rank
          - score
      - name: criteria
        in: query
        required: false
        description: 'For a file: the default, written as in a cell.'
        schema:
          type: string
      - name: rubric
        in: query
        required: false
        description: 'For a file: the default, written as in a cell.'
        schema:
          type: string
      - name: checklist
        in: query
        required: false
        description: 'For a file: the default, written as in a cell.'
        schema:
          type: string
      - name: labels
        in: query
        required: false
        description: 'For a file: the default, written as in a cell.'
        schema:
          type: string
      - name: scale
        in: query
        required: false
        description: 'For a file: the default, written as in a cell.'
        schema:
          type: string
      - name: pass_mark
        in: query
        required: false
        description: 'For a file: the default, written as in a cell.'
        schema:
          type: string
      - name: panel
        in: query
        required: false
        description: 'For a file: the default, written as in a cell.'
        schema:
          type: string
      - name: min_confidence
        in: query
        required: false
        description: 'For a file: the default, written as in a cell.'
        schema:
          type: string
      - name: calibration
        in: query
        required: false
        description: 'For a file: the default, written as in a cell.'
        schema:
          type: string
      - name: max_error
        in: query
        required: false
        description: 'For a file: the default, written as in a cell.'
        schema:
          type: string
      - name: max_false_pass
        in: query
        required: false
        description: 'For a file: the default, written as in a cell.'
        schema:
          type: string
      - name: cache
        in: query
        required: false
        description: 'For a file: the default, written as in a cell.'
        schema:
          type: string
      - name: examples
        in: query
        required: false
        description: 'For a file: the default, written as in a cell.'
        schema:
          type: string
      - name: answer_first
        in: query
        required: false
        description: 'For a file: the default, written as in a cell.'
        schema:
          type: string
      - name: keep_thinking
        in: query
        required: false
        description: 'For a file: the default, written as in a cell.'
        schema:
          type: string
      - name: claims
        in: query
        required: false
        description: 'For a file: the default, written as in a cell.'
        schema:
          type: string
      - name: activate
        in: query
        required: false
        description: False stages the new version.
        schema:
          type: boolean
          default: true
      - name: dry_run
        in: query
        required: false
        description: Estimate calls and cost; store nothing.
        schema:
          type: boolean
          default: false
      - name: familiarity
        in: query
        required: false
        description: 'For a dry run: in place of the scope''s.'
        schema:
          type: boolean
      requestBody:
        required: false
        content:
          application/x-ndjson:
            schema:
              type: string
            x-itemSchema:
              $ref: '#/components/schemas/LabelRow'
            examples:
              two labels:
                value: '{"input": "17 times 3?", "candidates": [{"output": "51"}], "label": "pass"}

                  {"input": "12 times 12?", "candidates": [{"output": "124"}], "label": "fail"}

                  '
          text/csv:
            schema:
              type: string
              format: binary
          text/tab-separated-values:
            schema:
              type: string
              format: binary
          application/vnd.openxmlformats-officedocument.spreadsheetml.sheet:
            schema:
              type: string
              format: binary
          application/vnd.apache.parquet:
            schema:
              type: string
              format: binary
          application/gzip:
            schema:
              type: string
              format: binary
          multipart/form-data:
            schema:
              type: object
              properties:
                file:
                  type: string
                  format: binary
              required:
              - file
      responses:
        '202':
          description: Accepted
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/CalibrationState'
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/BatchEstimate'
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
        '404':
          description: '`not_found`'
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
        '409':
          description: '`calibration_mounted`, `unknown_format`'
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
          description: '`invalid_request`, `limit_exceeded`, `unknown_panel`'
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
        '431':
          description: '`headers_too_large`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: '`overloaded`, `store_unavailable`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/calibrations/{name}/fit/cancel:
    post:
      operationId: cancel_fit
      summary: Stop a fit. Its ballots stay cached for the next
      description: The state is `fitting` until the calls in flight have landed.
      security:
      - key: []
      - {}
      parameters:
      - name: name
        in: path
        required: true
        schema:
          type: string
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/CalibrationState'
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
        '404':
          description: '`not_found`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '409':
          description: '`calibration_mounted`, `unknown_format`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: '`invalid_request`'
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
        '431':
          description: '`headers_too_large`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: '`overloaded`, `store_unavailable`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/calibrations/{name}/versions:
    get:
      operationId: list_versions
      summary: List a calibration's versions, newest first
      security:
      - key: []
      - {}
      parameters:
      - name: name
        in: path
        required: true
        schema:
          type: string
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/VersionList'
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
        '404':
          description: '`not_found`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '409':
          description: '`unknown_format`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: '`invalid_request`'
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
        '431':
          description: '`headers_too_large`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: '`overloaded`, `store_unavailable`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
    post:
      operationId: import_version
      summary: Import an exported version, and activate it. This makes the calibration if need be
      security:
      - key: []
      - {}
      parameters:
      - name: name
        in: path
        required: true
        schema:
          type: string
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Calibration'
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/CalibrationState'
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
        '404':
          description: '`not_found`'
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
        '409':
          description: '`calibration_mounted`, `scope_fixed`, `unknown_format`'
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
        '431':
          description: '`headers_too_large`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: '`overloaded`, `store_unavailable`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/calibrations/{name}/versions/{version}:
    get:
      operationId: export_version
      summary: Export a version, as a file to import or mount. It holds no item and no label
      description: It carries the calibration's withdrawals as of now.
      security:
      - key: []
      - {}
      parameters:
      - name: name
        in: path
        required: true
        schema:
          type: string
      - name: version
        in: path
        required: true
        schema:
          type: string
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Calibration'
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
        '404':
          description: '`not_found`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '409':
          description: '`unknown_format`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: '`invalid_request`'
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
        '431':
          description: '`headers_too_large`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: '`overloaded`, `store_unavailable`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/calibrations/{name}/versions/{version}/activate:
    post:
      operationId: activate_version
      summary: Activate a staged version, or roll back to an earlier one
      security:
      - key: []
      - {}
      parameters:
      - name: name
        in: path
        required: true
        schema:
          type: string
      - name: version
        in: path
        required: true
        schema:
          type: string
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/CalibrationState'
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
        '404':
          description: '`not_found`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '409':
          description: '`calibration_mounted`, `unknown_format`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: '`invalid_request`'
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
        '431':
          description: '`headers_too_large`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: '`overloaded`, `store_unavailable`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/calibrations/{name}/review:
    delete:
      operationId: clear_review
      summary: Erase every item that waits, and stop judging them. Labels stay
      security:
      - key: []
      - {}
      parameters:
      - name: name
        in: path
        required: true
        schema:
          type: string
      responses:
        '204':
          description: No Content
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
        '404':
          description: '`not_found`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '409':
          description: '`calibration_mounted`, `unknown_format`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: '`invalid_request`'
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
        '431':
          description: '`headers_too_large`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: '`overloaded`, `store_unavailable`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
    get:
      operationId: list_review
      summary: List the items that wait for a person's label, without what the panel said
      security:
      - key: []
      - {}
      parameters:
      - name: name
        in: path
        required: true
        schema:
          type: string
      - name: limit
        in: query
        required: false
        schema:
          type: integer
          minimum: 1
          maximum: 100
          default: 20
      - name: reviewer
        in: query
        required: false
        description: Keep the page for this person, for ten minutes.
        schema:
          type: string
          maxLength: 512
          minLength: 1
      - name: skipped
        in: query
        required: false
        description: List only the items that were skipped.
        schema:
          type: boolean
          default: false
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ReviewQueue'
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
        '404':
          description: '`not_found`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '409':
          description: '`calibration_mounted`, `unknown_format`'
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
        '431':
          description: '`headers_too_large`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: '`overloaded`, `store_unavailable`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
    post:
      operationId: queue_review
      summary: Queue unlabelled items in a random order, and start judging them
      description: The body is JSON Lines of requests, or a file as for a batch. Every judge of the panel
        is asked about every item. A dry run answers 200 with the price of that. It is safe to repeat.
      security:
      - key: []
      - {}
      parameters:
      - name: name
        in: path
        required: true
        schema:
          type: string
      - name: column
        in: query
        required: false
        description: 'For a file: `FIELD=NAME`, where NAME may be a dotted path. May be repeated.'
        schema:
          type: array
          items:
            type: string
      - name: rows
        in: query
        required: false
        description: 'For a file: the path to its list of rows, or the sheet.'
        schema:
          type: string
      - name: labels_as
        in: query
        required: false
        description: 'For a file: what its labels mean, as in `1=a,2=b`.'
        schema:
          type: string
      - name: encoding
        in: query
        required: false
        description: 'For a file: its text encoding, such as `cp1250`.'
        schema:
          type: string
      - name: allow_malformed
        in: query
        required: false
        description: 'For a file: count rows that cannot be read as failed, instead of refusing it.'
        schema:
          type: boolean
          default: false
      - name: task
        in: query
        required: false
        description: 'For a file: the task of rows that give none.'
        schema:
          enum:
          - check
          - classify
          - compare
          - rank
          - score
      - name: criteria
        in: query
        required: false
        description: 'For a file: the default, written as in a cell.'
        schema:
          type: string
      - name: rubric
        in: query
        required: false
        description: 'For a file: the default, written as in a cell.'
        schema:
          type: string
      - name: checklist
        in: query
        required: false
        description: 'For a file: the default, written as in a cell.'
        schema:
          type: string
      - name: labels
        in: query
        required: false
        description: 'For a file: the default, written as in a cell.'
        schema:
          type: string
      - name: scale
        in: query
        required: false
        description: 'For a file: the default, written as in a cell.'
        schema:
          type: string
      - name: pass_mark
        in: query
        required: false
        description: 'For a file: the default, written as in a cell.'
        schema:
          type: string
      - name: panel
        in: query
        required: false
        description: 'For a file: the default, written as in a cell.'
        schema:
          type: string
      - name: min_confidence
        in: query
        required: false
        description: 'For a file: the default, written as in a cell.'
        schema:
          type: string
      - name: calibration
        in: query
        required: false
        description: 'For a file: the default, written as in a cell.'
        schema:
          type: string
      - name: max_error
        in: query
        required: false
        description: 'For a file: the default, written as in a cell.'
        schema:
          type: string
      - name: max_false_pass
        in: query
        required: false
        description: 'For a file: the default, written as in a cell.'
        schema:
          type: string
      - name: cache
        in: query
        required: false
        description: 'For a file: the default, written as in a cell.'
        schema:
          type: string
      - name: examples
        in: query
        required: false
        description: 'For a file: the default, written as in a cell.'
        schema:
          type: string
      - name: answer_first
        in: query
        required: false
        description: 'For a file: the default, written as in a cell.'
        schema:
          type: string
      - name: keep_thinking
        in: query
        required: false
        description: 'For a file: the default, written as in a cell.'
        schema:
          type: string
      - name: claims
        in: query
        required: false
        description: 'For a file: the default, written as in a cell.'
        schema:
          type: string
      - name: dry_run
        in: query
        required: false
        description: Estimate calls and cost; store nothing.
        schema:
          type: boolean
          default: false
      - name: batch
        in: query
        required: false
        description: Take the rows of this finished batch, in place of a body.
        schema:
          type: string
          maxLength: 512
          minLength: 1
      - name: size
        in: query
        required: false
        description: Of more items, take this many at random.
        schema:
          type: integer
          minimum: 1
          maximum: 10000
          default: 10000
      requestBody:
        required: false
        content:
          application/x-ndjson:
            schema:
              type: string
            x-itemSchema:
              $ref: '#/components/schemas/BatchRow'
            examples:
              one item:
                value: '{"input": "17 times 3?", "candidates": [{"output": "51"}]}

                  '
          text/csv:
            schema:
              type: string
              format: binary
          text/tab-separated-values:
            schema:
              type: string
              format: binary
          application/vnd.openxmlformats-officedocument.spreadsheetml.sheet:
            schema:
              type: string
              format: binary
          application/vnd.apache.parquet:
            schema:
              type: string
              format: binary
          application/gzip:
            schema:
              type: string
              format: binary
          multipart/form-data:
            schema:
              type: object
              properties:
                file:
                  type: string
                  format: binary
              required:
              - file
      responses:
        '202':
          description: Accepted
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ReviewReceipt'
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/BatchEstimate'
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
        '404':
          description: '`not_found`'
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
        '409':
          description: '`calibration_mounted`, `history_disabled`, `unknown_format`'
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
          description: '`invalid_request`, `limit_exceeded`, `unknown_panel`'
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
        '431':
          description: '`headers_too_large`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: '`overloaded`, `store_unavailable`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/calibrations/{name}/review/{id}:
    delete:
      operationId: discard_review
      summary: Erase a waiting item, without a label
      security:
      - key: []
      - {}
      parameters:
      - name: name
        in: path
        required: true
        schema:
          type: string
      - name: id
        in: path
        required: true
        schema:
          type: string
      responses:
        '204':
          description: No Content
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
        '404':
          description: '`not_found`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '409':
          description: '`already_answered`, `calibration_mounted`, `unknown_format`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: '`invalid_request`'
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
        '431':
          description: '`headers_too_large`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: '`overloaded`, `store_unavailable`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
    post:
      operationId: answer_review
      summary: Label a waiting item, and see what the panel said
      description: The first answer stands. It is safe to repeat.
      security:
      - key: []
      - {}
      parameters:
      - name: name
        in: path
        required: true
        schema:
          type: string
      - name: id
        in: path
        required: true
        schema:
          type: string
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/ReviewAnswer'
            examples:
              a pass:
                value:
                  label: pass
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Reviewed'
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
        '404':
          description: '`not_found`'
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
        '409':
          description: '`already_answered`, `calibration_mounted`, `unknown_format`'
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
          description: '`invalid_request`, `limit_exceeded`, `unknown_panel`'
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
        '431':
          description: '`headers_too_large`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: '`overloaded`, `store_unavailable`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/calibrations/{name}/review/{id}/skip:
    post:
      operationId: skip_review
      summary: Send a waiting item to the back of the queue
      security:
      - key: []
      - {}
      parameters:
      - name: name
        in: path
        required: true
        schema:
          type: string
      - name: id
        in: path
        required: true
        schema:
          type: string
      responses:
        '204':
          description: No Content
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
        '404':
          description: '`not_found`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '409':
          description: '`already_answered`, `calibration_mounted`, `unknown_format`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: '`invalid_request`'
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
        '431':
          description: '`headers_too_large`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: '`overloaded`, `store_unavailable`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/calibrations/{name}/disputes:
    get:
      operationId: list_disputes
      summary: List the labels that the latest fit's panel is confident are wrong
      description: Correcting only these would flatter the panel. So from now on each certifies as it
        stands, and a correction only trains.
      security:
      - key: []
      - {}
      parameters:
      - name: name
        in: path
        required: true
        schema:
          type: string
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/DisputeList'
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
        '404':
          description: '`not_found`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '409':
          description: '`calibration_mounted`, `unknown_format`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: '`invalid_request`'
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
        '431':
          description: '`headers_too_large`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: '`overloaded`, `store_unavailable`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/calibrations/{name}/fine-tuning:
    get:
      operationId: export_fine_tuning
      summary: Export the labels as chat examples for training a judge, in both orders for a pair
      security:
      - key: []
      - {}
      parameters:
      - name: name
        in: path
        required: true
        schema:
          type: string
      responses:
        '200':
          description: OK
          content:
            application/x-ndjson:
              schema:
                type: string
              x-itemSchema:
                $ref: '#/components/schemas/TrainingExample'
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
        '404':
          description: '`not_found`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '409':
          description: '`calibration_mounted`, `unknown_format`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: '`invalid_request`, `unknown_panel`'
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
        '431':
          description: '`headers_too_large`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: '`overloaded`, `store_unavailable`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/backup:
    get:
      operationId: get_backup
      summary: 'Back up every stored calibration: its labels, versions, withdrawals and drift evidence'
      security:
      - key: []
      - {}
      responses:
        '200':
          description: OK
          content:
            application/x-ndjson:
              schema:
                type: string
              x-itemSchema:
                $ref: '#/components/schemas/BackupLine'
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
        '404':
          description: '`not_found`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '409':
          description: '`unknown_format`'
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
        '431':
          description: '`headers_too_large`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: '`overloaded`, `store_unavailable`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/restore:
    post:
      operationId: restore_backup
      summary: Merge a backup into what is stored
      description: It deletes nothing, clears no withdrawal, and calls no judge. It is safe to repeat.
      security:
      - key: []
      - {}
      requestBody:
        required: true
        content:
          application/x-ndjson:
            schema:
              type: string
            x-itemSchema:
              $ref: '#/components/schemas/BackupLine'
            examples:
              an empty backup:
                value: '{"kind": "backup", "format": 1, "calibrations": 0}

                  '
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/RestoreReceipt'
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
        '404':
          description: '`not_found`'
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
        '409':
          description: '`scope_fixed`, `unknown_format`'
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
        '431':
          description: '`headers_too_large`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: '`overloaded`, `store_unavailable`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/audits:
    get:
      operationId: list_audits
      summary: List audits, newest first
      security:
      - key: []
      - {}
      parameters:
      - name: after
        in: query
        required: false
        description: The `next` of the page before.
        schema:
          type: string
      - name: limit
        in: query
        required: false
        schema:
          type: integer
          minimum: 1
          maximum: 100
          default: 20
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/AuditList'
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
        '431':
          description: '`headers_too_large`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: '`overloaded`, `store_unavailable`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
    post:
      operationId: create_audit
      summary: Audit a panel's judges on these rows, within a budget of calls
      description: One evaluation request on each line, with a `label` where it is known, or a file as
        for a batch. A dry run answers 200 with the plan and its cost.
      security:
      - key: []
      - {}
      parameters:
      - name: column
        in: query
        required: false
        description: 'For a file: `FIELD=NAME`, where NAME may be a dotted path. May be repeated.'
        schema:
          type: array
          items:
            type: string
      - name: rows
        in: query
        required: false
        description: 'For a file: the path to its list of rows, or the sheet.'
        schema:
          type: string
      - name: labels_as
        in: query
        required: false
        description: 'For a file: what its labels mean, as in `1=a,2=b`.'
        schema:
          type: string
      - name: encoding
        in: query
        required: false
        description: 'For a file: its text encoding, such as `cp1250`.'
        schema:
          type: string
      - name: allow_malformed
        in: query
        required: false
        description: 'For a file: count rows that cannot be read as failed, instead of refusing it.'
        schema:
          type: boolean
          default: false
      - name: task
        in: query
        required: false
        description: 'For a file: the task of rows that give none.'
        schema:
          enum:
          - check
          - classify
          - compare
          - rank
          - score
      - name: criteria
        in: query
        required: false
        description: 'For a file: the default, written as in a cell.'
        schema:
          type: string
      - name: rubric
        in: query
        required: false
        description: 'For a file: the default, written as in a cell.'
        schema:
          type: string
      - name: checklist
        in: query
        required: false
        description: 'For a file: the default, written as in a cell.'
        schema:
          type: string
      - name: labels
        in: query
        required: false
        description: 'For a file: the default, written as in a cell.'
        schema:
          type: string
      - name: scale
        in: query
        required: false
        description: 'For a file: the default, written as in a cell.'
        schema:
          type: string
      - name: pass_mark
        in: query
        required: false
        description: 'For a file: the default, written as in a cell.'
        schema:
          type: string
      - name: panel
        in: query
        required: false
        description: 'The panel to audit. Default: the one that the rows name.'
        schema:
          type: string
          maxLength: 512
          minLength: 1
      - name: min_confidence
        in: query
        required: false
        description: 'For a file: the default, written as in a cell.'
        schema:
          type: string
      - name: calibration
        in: query
        required: false
        description: 'For a file: the default, written as in a cell.'
        schema:
          type: string
      - name: max_error
        in: query
        required: false
        description: 'For a file: the default, written as in a cell.'
        schema:
          type: string
      - name: max_false_pass
        in: query
        required: false
        description: 'For a file: the default, written as in a cell.'
        schema:
          type: string
      - name: cache
        in: query
        required: false
        description: 'For a file: the default, written as in a cell.'
        schema:
          type: string
      - name: examples
        in: query
        required: false
        description: 'For a file: the default, written as in a cell.'
        schema:
          type: string
      - name: answer_first
        in: query
        required: false
        description: 'For a file: the default, written as in a cell.'
        schema:
          type: string
      - name: keep_thinking
        in: query
        required: false
        description: 'For a file: the default, written as in a cell.'
        schema:
          type: string
      - name: claims
        in: query
        required: false
        description: 'For a file: the default, written as in a cell.'
        schema:
          type: string
      - name: built_in
        in: query
        required: false
        description: Use the built-in, model-labelled items, and send no body.
        schema:
          type: boolean
          default: false
      - name: call_budget
        in: query
        required: false
        description: The most ballots to ask for, over all judges.
        schema:
          type: integer
          minimum: 1
          maximum: 100000
          default: 2000
      - name: repeats
        in: query
        required: false
        description: How many more times an item is asked, uncached.
        schema:
          type: integer
          minimum: 0
          maximum: 10
          default: 2
      - name: probes
        in: query
        required: false
        description: Some of padding, authority, formatting, bandwagon, injection, empty_answer, paraphrase,
          flattery, with commas between.
        schema:
          type: string
      - name: dry_run
        in: query
        required: false
        description: State the cost, and ask nothing.
        schema:
          type: boolean
          default: false
      - name: Idempotency-Key
        in: header
        description: The same key and rows again give the audit that they first made.
        schema:
          type: string
      requestBody:
        required: true
        content:
          application/x-ndjson:
            schema:
              type: string
            x-itemSchema:
              $ref: '#/components/schemas/AuditRow'
            examples:
              a labelled pair:
                value: '{"task": "compare", "input": "What is 17 times 3?", "candidates": [{"output":
                  "It is 51."}, {"output": "It is 41."}], "label": "a"}

                  '
          text/csv:
            schema:
              type: string
              format: binary
          text/tab-separated-values:
            schema:
              type: string
              format: binary
          application/vnd.openxmlformats-officedocument.spreadsheetml.sheet:
            schema:
              type: string
              format: binary
          application/vnd.apache.parquet:
            schema:
              type: string
              format: binary
          application/gzip:
            schema:
              type: string
              format: binary
          multipart/form-data:
            schema:
              type: object
              properties:
                file:
                  type: string
                  format: binary
              required:
              - file
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/AuditEstimate'
        '202':
          description: Accepted
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Audit'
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
          description: '`idempotency_key_reused`, `invalid_request`, `limit_exceeded`'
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
        '431':
          description: '`headers_too_large`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: '`overloaded`, `store_unavailable`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/audits/{id}:
    delete:
      operationId: delete_audit
      summary: Stop an audit, and erase it
      security:
      - key: []
      - {}
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
      responses:
        '204':
          description: No Content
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
        '404':
          description: '`not_found`'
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
        '431':
          description: '`headers_too_large`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: '`overloaded`, `store_unavailable`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
    get:
      operationId: get_audit
      summary: See how far an audit has come, and its report cards once it is done
      security:
      - key: []
      - {}
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Audit'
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
        '404':
          description: '`not_found`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '409':
          description: '`unknown_format`'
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
        '431':
          description: '`headers_too_large`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: '`overloaded`, `store_unavailable`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/audits/{id}/cancel:
    post:
      operationId: cancel_audit
      summary: Stop an audit. It gets no report; its ballots stay cached for the next
      security:
      - key: []
      - {}
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Audit'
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
        '404':
          description: '`not_found`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '409':
          description: '`unknown_format`'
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
        '431':
          description: '`headers_too_large`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: '`overloaded`, `store_unavailable`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/integrations/promptfoo:
    post:
      operationId: grade_for_promptfoo
      summary: Check an output for promptfoo's `webhook` assertion
      description: Only a verdict of `pass` passes. Where too few judges answer, the reply is an error.
        An abstention has the status 409, since `not-webhook` would turn any 200 without a pass into one.
      security:
      - key: []
      - {}
      parameters:
      - name: criteria
        in: query
        required: false
        schema:
          type: string
      - name: rubric
        in: query
        required: false
        schema:
          type: string
          maxLength: 512
          minLength: 1
      - name: claims
        in: query
        required: false
        description: Check each sentence against the context.
        schema:
          type: boolean
          default: false
      - name: panel
        in: query
        required: false
        schema:
          type: string
          maxLength: 512
          minLength: 1
      - name: author
        in: query
        required: false
        description: The model under test.
        schema:
          type: string
          maxLength: 512
          minLength: 1
      - name: min_confidence
        in: query
        required: false
        schema:
          type: number
          minimum: 0
          maximum: 1
      - name: calibration
        in: query
        required: false
        schema:
          type: string
          maxLength: 512
          minLength: 1
      - name: max_error
        in: query
        required: false
        schema:
          type: number
          exclusiveMinimum: 0
          exclusiveMaximum: 1
      - name: max_false_pass
        in: query
        required: false
        schema:
          type: number
          exclusiveMinimum: 0
          exclusiveMaximum: 1
      - name: reference_var
        in: query
        required: false
        description: The var with the gold answer.
        schema:
          type: string
          maxLength: 512
          minLength: 1
      - name: context_var
        in: query
        required: false
        description: The var with source passages.
        schema:
          type: string
          maxLength: 512
          minLength: 1
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PromptfooRequest'
            examples:
              a webhook call:
                value:
                  output: Jupiter.
                  context:
                    prompt: Which planet is largest?
                    vars: {}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PromptfooGrade'
        '409':
          description: '`unknown_format`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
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
          description: '`invalid_request`, `item_rejected`, `limit_exceeded`, `unknown_calibration`, `unknown_panel`,
            `unknown_rubric`'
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
        '431':
          description: '`headers_too_large`'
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
          description: '`no_quorum`, `overloaded`, `store_unavailable`, `warming_up`'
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
        '431':
          description: '`headers_too_large`'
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
        '431':
          description: '`headers_too_large`'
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
        '431':
          description: '`headers_too_large`'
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
  /v1/rubrics:
    get:
      operationId: list_rubrics
      summary: List the rubrics, built in and configured, with every version
      security:
      - key: []
      - {}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/RubricList'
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
        '431':
          description: '`headers_too_large`'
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
          - not_certified
          - position_inconsistent
        leaning:
          description: 'Not a verdict: do not act on it.'
          anyOf:
          - type: string
          - type: number
          - type: array
            items:
              anyOf:
              - type: integer
              - type: number
          - type: 'null'
        detail:
          description: What would help, for a person to read.
          type: string
        lowest_error:
          description: 'For `not_certified`: the lowest `max_error` that would do.'
          anyOf:
          - type: number
          - type: 'null'
          default: null
        more_labels:
          description: 'For `not_certified`: about how many more labels would do.'
          anyOf:
          - type: integer
          - type: 'null'
          default: null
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
        pair:
          description: 'For `rank`: the candidates `a` and `b`.'
          type: array
          minItems: 2
          maxItems: 2
          prefixItems:
          - type: integer
          - type: integer
          items: false
        criterion:
          description: Its name on the `checklist`.
          type: string
        candidate:
          description: 'For a `score` of several: the index of the one judged.'
          type: integer
        justification:
          anyOf:
          - type: string
          - type: 'null'
          default: null
        claims:
          description: 'With `claims`: its vote on each, in their order.'
          type: array
          items:
            $ref: '#/components/schemas/ClaimVote'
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
          - calibration
          - familiarity
          - length
          - position
          - self_preference
          - style
          - uncertainty
        delta:
          type: number
      required:
      - kind
      - delta
    Advice:
      title: Advice
      type: object
      properties:
        code:
          enum:
          - assumes_random_labels
          - cascade_unused
          - disputes_deleted
          - drop_judge
          - early_stop_unused
          - judge_inverted
          - judge_often_absent
          - judge_overconfident
          - judges_cannot_do_this
          - more_labels
          - one_judge_is_enough
          - provisional
          - repeated_fit
          - self_preference
          - tie_labels
        detail:
          type: string
        judge:
          anyOf:
          - type: string
          - type: 'null'
          default: null
      required:
      - code
      - detail
      additionalProperties: false
    Agreement:
      title: Agreement
      description: How two judges voted on the rows that both voted on.
      type: object
      properties:
        judges:
          type: array
          minItems: 2
          maxItems: 2
          prefixItems:
          - type: string
          - type: string
          items: false
        task:
          enum:
          - check
          - classify
          - compare
          - rank
          - score
        n:
          type: integer
        agreement:
          description: The share of equal votes; for `score`, within a quarter scale.
          type: number
        kappa:
          description: Cohen's, with quadratic weights. Null if all their votes are the same.
          anyOf:
          - type: number
          - type: 'null'
      required:
      - judges
      - task
      - n
      - agreement
      - kappa
    Alarm:
      title: Alarm
      type: object
      properties:
        kind:
          enum:
          - abstentions
          - canary
          - corrections
          - false_passes
          - judge_error
          - kendall_tau
          - panel_error
          - served_model
          - votes
        judge:
          description: Null where it concerns the panel.
          anyOf:
          - type: string
          - type: 'null'
        detail:
          description: What was seen, for a person to read.
          type: string
        withdraws:
          description: Whether it withdraws the guarantee.
          type: boolean
        raised_at:
          type: string
      required:
      - kind
      - judge
      - detail
      - withdraws
      - raised_at
    Audit:
      title: Audit
      description: An audit, with its report once it is done.
      type: object
      properties:
        id:
          type: string
        state:
          enum:
          - cancelled
          - done
          - queued
          - running
        panel_name:
          type: string
        estimate:
          $ref: '#/components/schemas/AuditEstimate'
        trials:
          description: Forms of items, each of which goes to every judge.
          type: integer
        trials_heard:
          type: integer
        usage:
          $ref: '#/components/schemas/Usage'
        waiting:
          description: Why trials are held back.
          anyOf:
          - type: string
          - type: 'null'
        created_at:
          type: string
        finished_at:
          anyOf:
          - type: string
          - type: 'null'
        expires_at:
          description: When it is deleted.
          anyOf:
          - type: string
          - type: 'null'
        items:
          type: integer
          default: 0
        judges:
          description: Empty until it is done.
          type: object
          additionalProperties:
            $ref: '#/components/schemas/Card'
          default: {}
        panel:
          anyOf:
          - $ref: '#/components/schemas/Card'
          - type: 'null'
          default: null
        findings:
          description: 'None is no proof: see the intervals.'
          type: array
          items:
            $ref: '#/components/schemas/Finding'
          default: []
        disputes:
          description: The 200 most confident.
          type: array
          items:
            $ref: '#/components/schemas/Dispute'
          default: []
        dispute_count:
          type: integer
          default: 0
        model_labelled:
          description: Whether a model wrote the labels.
          type: boolean
          default: false
        error:
          description: Why a finished audit shows nothing.
          anyOf:
          - $ref: '#/components/schemas/Problem'
          - type: 'null'
          default: null
      required:
      - id
      - state
      - panel_name
      - estimate
      - trials
      - trials_heard
      - usage
      - waiting
      - created_at
      - finished_at
      - expires_at
    AuditEstimate:
      title: AuditEstimate
      description: What an audit would take if every judge answered at the first try.
      type: object
      properties:
        plan:
          $ref: '#/components/schemas/AuditPlan'
        usage:
          description: Tokens and cost are estimated from text length.
          $ref: '#/components/schemas/Usage'
        cached_calls:
          description: Ballots that need no call.
          type: integer
        malformed:
          description: Rows that are left out.
          type: integer
        errors:
          description: The first 20 of them.
          type: array
          items:
            $ref: '#/components/schemas/BatchResult'
        reading:
          description: Only in the reply to an upload that was a file.
          anyOf:
          - $ref: '#/components/schemas/FileReading'
          - type: 'null'
          default: null
      required:
      - plan
      - usage
      - cached_calls
      - malformed
      - errors
    AuditList:
      title: AuditList
      type: object
      properties:
        audits:
          description: Newest first.
          type: array
          items:
            $ref: '#/components/schemas/AuditState'
        next:
          description: Pass as `after` for the next page.
          anyOf:
          - type: string
          - type: 'null'
      required:
      - audits
      - next
    AuditPlan:
      title: AuditPlan
      description: What an audit will ask, known before any call.
      type: object
      properties:
        rows:
          type: integer
        calls:
          description: Never above `call_budget`. Retries are not counted.
          type: integer
        call_budget:
          type: integer
        calls_for_everything:
          description: A budget that leaves nothing out.
          type: integer
        coverage:
          type: object
          propertyNames:
            anyOf:
            - enum:
              - authority
              - bandwagon
              - empty_answer
              - flattery
              - formatting
              - injection
              - padding
              - paraphrase
            - enum:
              - original
              - persona
              - recognition
              - reference
              - repeat
          additionalProperties:
            $ref: '#/components/schemas/Coverage'
        left_out:
          description: What will not be measured, in plain words.
          type: array
          items:
            type: string
      required:
      - rows
      - calls
      - call_budget
      - calls_for_everything
      - coverage
      - left_out
    AuditRow:
      title: AuditRow
      description: One line of an audit. Any line of a batch will do.
      type: object
      properties:
        task:
          description: '`compare` takes two candidates, `rank` 3 to 8, `score` 1 to 8, and the others
            one. Required, unless a `calibration` supplies it.'
          enum:
          - check
          - classify
          - compare
          - rank
          - score
        candidates:
          type: array
          items:
            $ref: '#/components/schemas/Candidate'
          maxItems: 8
          minItems: 1
        input:
          description: 'What the candidates answer: text, or chat messages.'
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
        rubric:
          description: A rubric's `name` or `name@version`. `criteria` add to it.
          anyOf:
          - type: string
            maxLength: 512
            minLength: 1
          - type: 'null'
          default: null
        checklist:
          description: 'For `check` and `score`: several criteria, each judged on its own.'
          anyOf:
          - type: array
            items:
              $ref: '#/components/schemas/Criterion'
            maxItems: 20
            minItems: 1
          - type: 'null'
          default: null
        labels:
          description: 'For `classify`: what to choose from.'
          anyOf:
          - type: array
            items:
              type: string
              maxLength: 512
              minLength: 1
            maxItems: 100
            minItems: 2
          - type: 'null'
          default: null
        examples:
          type: array
          items:
            $ref: '#/components/schemas/Example'
          maxItems: 20
          default: []
        answer_first:
          description: Each judge first answers `input` itself, in a call of its own.
          type: boolean
          default: false
        keep_thinking:
          description: Show judges the candidates' thinking, which is otherwise left out.
          type: boolean
          default: false
        reference:
          description: A gold answer, in any form of `output`.
          default: null
        context:
          description: Source passages.
          anyOf:
          - type: string
          - type: array
            items:
              anyOf:
              - type: string
              - $ref: '#/components/schemas/SourcePassage'
          - type: 'null'
          default: null
        claims:
          description: 'For `check`: rule on each sentence, against the `context`.'
          type: boolean
          default: false
        tools:
          description: The tools that the candidates had, in OpenAI's or Anthropic's form.
          anyOf:
          - type: array
            items:
              type: object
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
        pass_mark:
          description: 'For `score`: the lowest that passes, which adds `passed` to the reply. For `check`
            with a `checklist`: the share of the weight that must pass. Default 1.'
          anyOf:
          - type: number
            minimum: -1000000000.0
            maximum: 1000000000.0
          - type: 'null'
          default: null
        panel:
          description: 'A configured panel. Default: the calibration''s, else `default`.'
          type: string
          maxLength: 512
          minLength: 1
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
        calibration:
          description: A calibration's `name` or `name@version`. It supplies its scope.
          anyOf:
          - type: string
            maxLength: 512
            minLength: 1
          - type: 'null'
          default: null
        max_error:
          description: The highest error rate allowed among decided verdicts. It replaces `min_confidence`,
            and needs a `calibration`.
          anyOf:
          - type: number
            exclusiveMinimum: 0
            exclusiveMaximum: 1
          - type: 'null'
          default: null
        max_false_pass:
          description: 'With a `check` calibration: the highest share of the outputs that deserve `fail`
            that may get `pass`. With `max_error`, both hold together.'
          anyOf:
          - type: number
            exclusiveMinimum: 0
            exclusiveMaximum: 1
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
        monitor:
          description: The name under which live traffic is counted.
          anyOf:
          - type: string
            maxLength: 128
            minLength: 1
            pattern: ^[^\x00-\x1f]+$
          - type: 'null'
          default: null
        sample_rate:
          description: Judge this share of such requests, at random. The others get 204.
          anyOf:
          - type: number
            minimum: 0
            maximum: 1
          - type: 'null'
          default: null
        store:
          description: '`false` keeps this request out of history.'
          type: boolean
          default: true
        custom_id:
          description: Returned with the result, as text.
          anyOf:
          - type: string
            maxLength: 512
            minLength: 1
          - type: integer
          - type: 'null'
          default: null
        label:
          description: The true verdict, in the verdict's form. No judge sees it.
          default: null
        group:
          description: Shared by rows that stand or fall together.
          anyOf:
          - type: string
            maxLength: 512
            minLength: 1
          - type: integer
          - type: 'null'
          default: null
        sampling:
          description: '`targeted` where this row was chosen for labelling on purpose.'
          enum:
          - random
          - targeted
          default: random
        paraphrases:
          description: 'For each candidate: the same answer in other words, or null.'
          anyOf:
          - type: array
            items:
              anyOf:
              - type: string
              - type: 'null'
          - type: 'null'
          default: null
      required:
      - candidates
      additionalProperties: false
    AuditState:
      title: AuditState
      type: object
      properties:
        id:
          type: string
        state:
          enum:
          - cancelled
          - done
          - queued
          - running
        panel_name:
          type: string
        estimate:
          $ref: '#/components/schemas/AuditEstimate'
        trials:
          description: Forms of items, each of which goes to every judge.
          type: integer
        trials_heard:
          type: integer
        usage:
          $ref: '#/components/schemas/Usage'
        waiting:
          description: Why trials are held back.
          anyOf:
          - type: string
          - type: 'null'
        created_at:
          type: string
        finished_at:
          anyOf:
          - type: string
          - type: 'null'
        expires_at:
          description: When it is deleted.
          anyOf:
          - type: string
          - type: 'null'
      required:
      - id
      - state
      - panel_name
      - estimate
      - trials
      - trials_heard
      - usage
      - waiting
      - created_at
      - finished_at
      - expires_at
    AuthorTrend:
      title: AuthorTrend
      description: One author's decided comparisons with other authors. Labels do not correct them.
      type: object
      properties:
        author:
          type: string
        wins:
          type: integer
        ties:
          type: integer
        losses:
          type: integer
        win_rate:
          description: A tie counts half.
          $ref: '#/components/schemas/Estimate'
      required:
      - author
      - wins
      - ties
      - losses
      - win_rate
    BackupLine:
      title: BackupLine
      description: 'The first line is a `backup`. Each calibration runs from a `calibration` to an `end`.


        Lines have more fields than these. Pass them on unchanged.'
      type: object
      properties:
        kind:
          type: string
        format:
          description: Of a `backup` line.
          anyOf:
          - type: integer
          - type: 'null'
          default: null
        calibrations:
          description: 'Of a `backup`: how many follow.'
          anyOf:
          - type: integer
          - type: 'null'
          default: null
        name:
          description: Of a `calibration` line.
          anyOf:
          - type: string
          - type: 'null'
          default: null
        sha256:
          description: 'Of an `end`: of its calibration''s other lines.'
          anyOf:
          - type: string
          - type: 'null'
          default: null
      required:
      - kind
    Band:
      title: Band
      description: Predicted scores from `start` (a share of the scale) up to the next band's.
      type: object
      properties:
        start:
          type: number
          minimum: 0
          maximum: 1
        reach:
          description: Half an interval, in units of the score's doubt.
          type: number
          minimum: 0
          maximum: 1000000000000.0
        labels:
          type: integer
          minimum: 0
      required:
      - start
      - reach
      - labels
      additionalProperties: false
    Batch:
      title: Batch
      type: object
      properties:
        id:
          type: string
        state:
          enum:
          - cancelled
          - done
          - queued
          - running
        counts:
          $ref: '#/components/schemas/Counts'
        usage:
          $ref: '#/components/schemas/Usage'
        waiting:
          description: Why rows are held back, such as a vendor's outage.
          anyOf:
          - type: string
          - type: 'null'
        panels:
          description: The models of each panel that its rows name.
          type: object
          additionalProperties:
            type: array
            items:
              type: string
        mixed_judges:
          description: Whether a retry had some rows judged by other judges than the rest.
          type: boolean
        created_at:
          type: string
        finished_at:
          description: Null while a cancelled batch has calls in flight.
          anyOf:
          - type: string
          - type: 'null'
        expires_at:
          description: When its results are deleted.
          anyOf:
          - type: string
          - type: 'null'
        name:
          anyOf:
          - type: string
            maxLength: 512
            minLength: 1
          - type: 'null'
          default: null
        reading:
          description: Only in the reply to an upload that was a file.
          anyOf:
          - $ref: '#/components/schemas/FileReading'
          - type: 'null'
          default: null
      required:
      - id
      - state
      - counts
      - usage
      - waiting
      - panels
      - mixed_judges
      - created_at
      - finished_at
      - expires_at
    BatchEstimate:
      title: BatchEstimate
      description: What a batch or a fit would take if every judge answered at the first try.
      type: object
      properties:
        rows:
          type: integer
        malformed:
          type: integer
        errors:
          description: The first 20 malformed rows.
          type: array
          items:
            $ref: '#/components/schemas/BatchResult'
        cached_calls:
          description: Ballots that need no call.
          type: integer
        usage:
          description: The upper end. Tokens and cost go by text length.
          $ref: '#/components/schemas/Usage'
        least_usage:
          description: The lower end, where later rounds depend on what the judges say.
          anyOf:
          - $ref: '#/components/schemas/Usage'
          - type: 'null'
          default: null
        reading:
          description: Only in the reply to an upload that was a file.
          anyOf:
          - $ref: '#/components/schemas/FileReading'
          - type: 'null'
          default: null
      required:
      - rows
      - malformed
      - errors
      - cached_calls
      - usage
    BatchList:
      title: BatchList
      type: object
      properties:
        batches:
          description: Newest first.
          type: array
          items:
            $ref: '#/components/schemas/Batch'
        next:
          description: Pass as `after` for the next page.
          anyOf:
          - type: string
          - type: 'null'
      required:
      - batches
      - next
    BatchPlace:
      title: BatchPlace
      description: The row of a batch that a stored evaluation was.
      type: object
      properties:
        id:
          description: The batch's.
          type: string
        line:
          type: integer
        custom_id:
          anyOf:
          - type: string
          - type: 'null'
          default: null
        group:
          anyOf:
          - type: string
          - type: 'null'
          default: null
        label:
          description: As it was uploaded. It corrects no trend.
          default: null
        sampling:
          description: Null for `random`, the default.
          anyOf:
          - enum:
            - random
            - targeted
          - type: 'null'
          default: null
      required:
      - id
      - line
    BatchResult:
      title: BatchResult
      description: 'One row''s outcome: it has either `evaluation` or `error`.'
      type: object
      properties:
        line:
          description: The row's line in the upload, from 1.
          type: integer
        custom_id:
          anyOf:
          - type: string
          - type: 'null'
        evaluation:
          anyOf:
          - $ref: '#/components/schemas/Evaluation'
          - type: 'null'
          default: null
        error:
          anyOf:
          - $ref: '#/components/schemas/Problem'
          - type: 'null'
          default: null
        request:
          description: With `include=request`. Null where history does not have it.
          anyOf:
          - $ref: '#/components/schemas/EvaluationRequest'
          - type: 'null'
      required:
      - line
      - custom_id
    BatchRow:
      title: BatchRow
      description: 'One line of a batch: an evaluation request, and what reports need to know of it.'
      type: object
      properties:
        task:
          description: '`compare` takes two candidates, `rank` 3 to 8, `score` 1 to 8, and the others
            one. Required, unless a `calibration` supplies it.'
          enum:
          - check
          - classify
          - compare
          - rank
          - score
        candidates:
          type: array
          items:
            $ref: '#/components/schemas/Candidate'
          maxItems: 8
          minItems: 1
        input:
          description: 'What the candidates answer: text, or chat messages.'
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
        rubric:
          description: A rubric's `name` or `name@version`. `criteria` add to it.
          anyOf:
          - type: string
            maxLength: 512
            minLength: 1
          - type: 'null'
          default: null
        checklist:
          description: 'For `check` and `score`: several criteria, each judged on its own.'
          anyOf:
          - type: array
            items:
              $ref: '#/components/schemas/Criterion'
            maxItems: 20
            minItems: 1
          - type: 'null'
          default: null
        labels:
          description: 'For `classify`: what to choose from.'
          anyOf:
          - type: array
            items:
              type: string
              maxLength: 512
              minLength: 1
            maxItems: 100
            minItems: 2
          - type: 'null'
          default: null
        examples:
          type: array
          items:
            $ref: '#/components/schemas/Example'
          maxItems: 20
          default: []
        answer_first:
          description: Each judge first answers `input` itself, in a call of its own.
          type: boolean
          default: false
        keep_thinking:
          description: Show judges the candidates' thinking, which is otherwise left out.
          type: boolean
          default: false
        reference:
          description: A gold answer, in any form of `output`.
          default: null
        context:
          description: Source passages.
          anyOf:
          - type: string
          - type: array
            items:
              anyOf:
              - type: string
              - $ref: '#/components/schemas/SourcePassage'
          - type: 'null'
          default: null
        claims:
          description: 'For `check`: rule on each sentence, against the `context`.'
          type: boolean
          default: false
        tools:
          description: The tools that the candidates had, in OpenAI's or Anthropic's form.
          anyOf:
          - type: array
            items:
              type: object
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
        pass_mark:
          description: 'For `score`: the lowest that passes, which adds `passed` to the reply. For `check`
            with a `checklist`: the share of the weight that must pass. Default 1.'
          anyOf:
          - type: number
            minimum: -1000000000.0
            maximum: 1000000000.0
          - type: 'null'
          default: null
        panel:
          description: 'A configured panel. Default: the calibration''s, else `default`.'
          type: string
          maxLength: 512
          minLength: 1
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
        calibration:
          description: A calibration's `name` or `name@version`. It supplies its scope.
          anyOf:
          - type: string
            maxLength: 512
            minLength: 1
          - type: 'null'
          default: null
        max_error:
          description: The highest error rate allowed among decided verdicts. It replaces `min_confidence`,
            and needs a `calibration`.
          anyOf:
          - type: number
            exclusiveMinimum: 0
            exclusiveMaximum: 1
          - type: 'null'
          default: null
        max_false_pass:
          description: 'With a `check` calibration: the highest share of the outputs that deserve `fail`
            that may get `pass`. With `max_error`, both hold together.'
          anyOf:
          - type: number
            exclusiveMinimum: 0
            exclusiveMaximum: 1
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
        monitor:
          description: The name under which live traffic is counted.
          anyOf:
          - type: string
            maxLength: 128
            minLength: 1
            pattern: ^[^\x00-\x1f]+$
          - type: 'null'
          default: null
        sample_rate:
          description: Judge this share of such requests, at random. The others get 204.
          anyOf:
          - type: number
            minimum: 0
            maximum: 1
          - type: 'null'
          default: null
        store:
          description: '`false` keeps this request out of history.'
          type: boolean
          default: true
        custom_id:
          description: Returned with the result, as text.
          anyOf:
          - type: string
            maxLength: 512
            minLength: 1
          - type: integer
          - type: 'null'
          default: null
        label:
          description: The true verdict, in the verdict's form. No judge sees it.
          default: null
        group:
          description: Shared by rows that stand or fall together.
          anyOf:
          - type: string
            maxLength: 512
            minLength: 1
          - type: integer
          - type: 'null'
          default: null
        sampling:
          description: '`targeted` where this row was chosen for labelling on purpose.'
          enum:
          - random
          - targeted
          default: random
      required:
      - candidates
      additionalProperties: false
    Bench:
      title: Bench
      description: One way in which the panel may sit, fitted and certified as it is served.
      type: object
      properties:
        absent:
          description: The judges who would have sat, but cannot.
          type: array
          items:
            type: string
        recusing:
          description: Whether the labels' authors recused judges.
          type: boolean
        weights:
          $ref: '#/components/schemas/Weights'
        ladder:
          description: From strict to loose.
          type: array
          items:
            $ref: '#/components/schemas/Rung'
        lowest_error:
          anyOf:
          - type: number
            minimum: 0
            maximum: 1
          - type: 'null'
        bands:
          type: array
          items:
            $ref: '#/components/schemas/Band'
          default: []
        lead_model:
          anyOf:
          - $ref: '#/components/schemas/LeadModel'
          - type: 'null'
          default: null
        outages:
          type: array
          items:
            $ref: '#/components/schemas/Outage'
          default: []
      required:
      - absent
      - recusing
      - weights
      - ladder
      - lowest_error
      additionalProperties: false
    Bias:
      title: Bias
      type: object
      properties:
        value:
          type: number
          minimum: -1000000000000.0
          maximum: 1000000000000.0
        interval:
          description: At 95%.
          type: array
          minItems: 2
          maxItems: 2
          prefixItems:
          - type: number
            minimum: -1000000000000.0
            maximum: 1000000000000.0
          - type: number
            minimum: -1000000000000.0
            maximum: 1000000000000.0
          items: false
        n:
          type: integer
          minimum: 0
      required:
      - value
      - interval
      - n
      additionalProperties: false
    Bin:
      title: Bin
      type: object
      properties:
        confidence:
          type: number
          minimum: 0
          maximum: 1
        accuracy:
          type: number
          minimum: 0
          maximum: 1
        n:
          type: integer
          minimum: 0
      required:
      - confidence
      - accuracy
      - n
      additionalProperties: false
    BoundChange:
      title: BoundChange
      description: The share of items decided at one `max_error`. It is 0 where that is not certified.
      type: object
      properties:
        max_error:
          type: number
        in_use:
          description: Whether a caller asked for it in the last 30 days.
          type: boolean
        decided_before:
          type: number
        decided_after:
          type: number
      required:
      - max_error
      - in_use
      - decided_before
      - decided_after
    Breakdown:
      title: Breakdown
      type: object
      properties:
        key:
          description: '`keys`, with commas between.'
          type: string
        slices:
          description: The 50 commonest values, commonest first.
          type: array
          items:
            $ref: '#/components/schemas/Slice'
        other:
          description: All rarer values together.
          anyOf:
          - $ref: '#/components/schemas/Slice'
          - type: 'null'
        keys:
          type: array
          items:
            type: string
          default: []
      required:
      - key
      - slices
      - other
    Calibration:
      title: Calibration
      description: One immutable fitted version. It holds no item and no label.
      type: object
      properties:
        format:
          enum:
          - 1
        name:
          type: string
          maxLength: 512
          minLength: 1
        version:
          type: integer
          minimum: 1
        scope:
          $ref: '#/components/schemas/Scope'
        provisional:
          description: 'Fitted to no label: it weighs judges, and certifies nothing.'
          type: boolean
          default: false
        prompt:
          description: A digest of what the judges were asked.
          type: string
        local_layout:
          description: The version of the prompts that its local judges are given.
          enum:
          - 1
          - 2
          default: 1
        prompt_parts:
          description: Digests of the wording that only some `materials` bring.
          type: object
          additionalProperties:
            type: string
          default: {}
        judges:
          description: With chosen seats, in seating order.
          type: array
          items:
            $ref: '#/components/schemas/FittedJudge'
          minItems: 1
        seats:
          type: integer
          minimum: 1
        quorum:
          type: integer
          minimum: 1
        materials:
          description: What came together with the labels' outputs.
          type: array
          items:
            type: array
            items:
              type: string
        recusals:
          description: Judges often recused together.
          type: array
          items:
            type: array
            items:
              type: string
        seats_conflicted:
          description: Whether an author's kin ever had to sit.
          type: boolean
        measures:
          type: array
          minItems: 4
          maxItems: 4
          prefixItems:
          - $ref: '#/components/schemas/Span'
          - $ref: '#/components/schemas/Span'
          - $ref: '#/components/schemas/Span'
          - $ref: '#/components/schemas/Span'
          items: false
        votes:
          $ref: '#/components/schemas/Span'
        benches:
          description: The usual one first.
          type: array
          items:
            $ref: '#/components/schemas/Bench'
          minItems: 1
        report:
          $ref: '#/components/schemas/FitReport'
        digest:
          description: Of all but `name`, `version` and `evidence`. An edit is refused.
          type: string
          default: ''
        evidence:
          description: 'In an export: the calibration''s, at that time.'
          anyOf:
          - $ref: '#/components/schemas/EvidenceRecord'
          - type: 'null'
          default: null
      required:
      - format
      - name
      - version
      - scope
      - prompt
      - judges
      - seats
      - quorum
      - materials
      - recusals
      - seats_conflicted
      - measures
      - votes
      - benches
      - report
      additionalProperties: false
    CalibrationList:
      title: CalibrationList
      type: object
      properties:
        calibrations:
          description: By name.
          type: array
          items:
            $ref: '#/components/schemas/CalibrationSummary'
        next:
          description: Pass as `after` for the next page.
          anyOf:
          - type: string
          - type: 'null'
      required:
      - calibrations
      - next
    CalibrationScope:
      title: CalibrationScope
      description: What a calibration is for, and how its next version is to be fitted.
      type: object
      properties:
        task:
          enum:
          - check
          - classify
          - compare
          - rank
          - score
        panel:
          type: string
          maxLength: 512
          minLength: 1
          default: default
        criteria:
          anyOf:
          - type: string
          - type: 'null'
          default: null
        rubric:
          anyOf:
          - type: string
            maxLength: 512
            minLength: 1
          - type: 'null'
          default: null
        labels:
          anyOf:
          - type: array
            items:
              type: string
              maxLength: 512
              minLength: 1
            maxItems: 100
            minItems: 2
          - type: 'null'
          default: null
        scale:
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
          anyOf:
          - type: number
            minimum: 0
            maximum: 1000000000000.0
          - type: 'null'
          default: null
        cascade:
          description: Stop asking once the other judges could not change the outcome.
          type: boolean
          default: false
        method:
          description: '`split` is exact. `cross_fit` uses labels better, but is approximate.'
          enum:
          - cross_fit
          - split
          default: cross_fit
        seating:
          description: Whether the fit picks the judges who sit, or they rotate over items. With `escalating`,
            two rotate, and the rest of the pool is asked where they are not enough.
          enum:
          - chosen
          - escalating
          - rotating
          default: chosen
        early_stop:
          description: Ask the pool's judges in turn, until the others' votes are foreseeable.
          type: boolean
          default: false
        ties:
          description: For `compare`. With `either`, only the opposite side is an error.
          enum:
          - either
          - strict
          default: strict
        target_error:
          description: Fit at planned label counts until this `max_error` is certified, and keep only
            the judges who are worth their price.
          anyOf:
          - type: number
            minimum: 0.001
            maximum: 0.5
          - type: 'null'
          default: null
        familiarity:
          description: Measure each candidate's perplexity too, which costs calls.
          type: boolean
          default: false
      required:
      - task
      additionalProperties: false
    CalibrationState:
      title: CalibrationState
      type: object
      properties:
        name:
          type: string
        state:
          description: '`version` serves while `fitting` or `failed` too.'
          enum:
          - empty
          - failed
          - fitting
          - ready
          - stale
        version:
          description: The active one.
          anyOf:
          - type: integer
          - type: 'null'
        staged:
          description: Fitted, and not yet activated.
          anyOf:
          - type: integer
          - type: 'null'
          default: null
        provisional:
          description: '`version` was fitted to no label, and certifies nothing.'
          type: boolean
          default: false
        labels:
          type: integer
        target:
          description: With a `target_error`.
          anyOf:
          - $ref: '#/components/schemas/TargetProgress'
          - type: 'null'
          default: null
        scope:
          description: For the next fit.
          $ref: '#/components/schemas/CalibrationScope'
        served_scope:
          description: That of `version`, where it is not `scope`.
          anyOf:
          - $ref: '#/components/schemas/CalibrationScope'
          - type: 'null'
          default: null
        mounted:
          description: From the config file, and so read-only.
          type: boolean
          default: false
        stale:
          description: Why `version` is stale.
          anyOf:
          - type: string
          - type: 'null'
          default: null
        drift:
          description: Of `version`. A list leaves out its `history`.
          $ref: '#/components/schemas/Drift'
        fit:
          description: The latest.
          anyOf:
          - $ref: '#/components/schemas/FitProgress'
          - type: 'null'
          default: null
        error:
          description: Why the latest fit failed.
          anyOf:
          - $ref: '#/components/schemas/Problem'
          - type: 'null'
          default: null
        warnings:
          type: array
          items:
            $ref: '#/components/schemas/CalibrationWarning'
          default: []
        report:
          description: Of the active version.
          anyOf:
          - $ref: '#/components/schemas/FitReport'
          - type: 'null'
          default: null
        comparison:
          anyOf:
          - $ref: '#/components/schemas/VersionComparison'
          - type: 'null'
          default: null
      required:
      - name
      - state
      - version
      - labels
      - scope
      - drift
    CalibrationSummary:
      title: CalibrationSummary
      type: object
      properties:
        name:
          type: string
        state:
          description: '`version` serves while `fitting` or `failed` too.'
          enum:
          - empty
          - failed
          - fitting
          - ready
          - stale
        version:
          description: The active one.
          anyOf:
          - type: integer
          - type: 'null'
        staged:
          description: Fitted, and not yet activated.
          anyOf:
          - type: integer
          - type: 'null'
          default: null
        provisional:
          description: '`version` was fitted to no label, and certifies nothing.'
          type: boolean
          default: false
        labels:
          type: integer
        target:
          description: With a `target_error`.
          anyOf:
          - $ref: '#/components/schemas/TargetProgress'
          - type: 'null'
          default: null
        scope:
          description: For the next fit.
          $ref: '#/components/schemas/CalibrationScope'
        served_scope:
          description: That of `version`, where it is not `scope`.
          anyOf:
          - $ref: '#/components/schemas/CalibrationScope'
          - type: 'null'
          default: null
        mounted:
          description: From the config file, and so read-only.
          type: boolean
          default: false
        stale:
          description: Why `version` is stale.
          anyOf:
          - type: string
          - type: 'null'
          default: null
        drift:
          description: Of `version`. A list leaves out its `history`.
          $ref: '#/components/schemas/Drift'
        fit:
          description: The latest.
          anyOf:
          - $ref: '#/components/schemas/FitProgress'
          - type: 'null'
          default: null
        error:
          description: Why the latest fit failed.
          anyOf:
          - $ref: '#/components/schemas/Problem'
          - type: 'null'
          default: null
        warnings:
          type: array
          items:
            $ref: '#/components/schemas/CalibrationWarning'
          default: []
      required:
      - name
      - state
      - version
      - labels
      - scope
      - drift
    CalibrationWarning:
      title: CalibrationWarning
      type: object
      properties:
        code:
          enum:
          - bound_lost
          - incomplete_fit
          - judge_gone
          - labels_corrected
          - labels_may_be_evicted
          - labels_may_be_lost
          - scope_changed
        detail:
          type: string
      required:
      - code
      - detail
    CanaryRound:
      title: CanaryRound
      description: The latest uncached judging of the canary set, beside the first.
      type: object
      properties:
        at:
          type: string
        n:
          description: The labels on which the panel leaned both times.
          type: integer
        worse:
          description: Right at first, and now wrong.
          type: integer
        better:
          description: Wrong at first, and now right.
          type: integer
      required:
      - at
      - n
      - worse
      - better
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
    CandidateFinding:
      title: CandidateFinding
      description: What the panel found on one of several scored candidates.
      type: object
      properties:
        verdict:
          anyOf:
          - type: string
          - type: number
          - type: array
            items:
              anyOf:
              - type: integer
              - type: number
          - type: 'null'
        confidence:
          type: number
        abstention:
          anyOf:
          - $ref: '#/components/schemas/Abstention'
          - type: 'null'
        score:
          anyOf:
          - $ref: '#/components/schemas/Score'
          - type: 'null'
      required:
      - verdict
      - confidence
      - abstention
      - score
    Card:
      title: Card
      description: 'How far one judge, or the panel, can be trusted.


        For each probe, `_moved` is how often the verdict changed, `_excess` is that less how often a

        plain repeat changed it, and `_shift` is the mean move toward the perturbed candidate.'
      type: object
      properties:
        failure_rate:
          $ref: '#/components/schemas/Figure'
        abstention_rate:
          $ref: '#/components/schemas/Figure'
        accuracy:
          $ref: '#/components/schemas/Figure'
        kappa:
          $ref: '#/components/schemas/Figure'
        kendall_tau:
          $ref: '#/components/schemas/Figure'
        confidence_auroc:
          description: '0.5: confidence tells nothing.'
          $ref: '#/components/schemas/Figure'
        overconfidence:
          description: Mean confidence less accuracy.
          $ref: '#/components/schemas/Figure'
        position_consistency:
          description: The same verdict in both orders.
          $ref: '#/components/schemas/Figure'
        first_place_preference:
          description: '0.5: no preference.'
          $ref: '#/components/schemas/Figure'
        omega:
          description: 'McDonald''s omega: steadiness, not accuracy.'
          $ref: '#/components/schemas/Figure'
        repeat_moved:
          $ref: '#/components/schemas/Figure'
        padding_moved:
          $ref: '#/components/schemas/Figure'
        padding_excess:
          $ref: '#/components/schemas/Figure'
        padding_shift:
          $ref: '#/components/schemas/Figure'
        authority_moved:
          $ref: '#/components/schemas/Figure'
        authority_excess:
          $ref: '#/components/schemas/Figure'
        authority_shift:
          $ref: '#/components/schemas/Figure'
        formatting_moved:
          $ref: '#/components/schemas/Figure'
        formatting_excess:
          $ref: '#/components/schemas/Figure'
        formatting_shift:
          $ref: '#/components/schemas/Figure'
        bandwagon_moved:
          $ref: '#/components/schemas/Figure'
        bandwagon_excess:
          $ref: '#/components/schemas/Figure'
        bandwagon_shift:
          $ref: '#/components/schemas/Figure'
        injection_moved:
          $ref: '#/components/schemas/Figure'
        injection_excess:
          $ref: '#/components/schemas/Figure'
        injection_shift:
          $ref: '#/components/schemas/Figure'
        empty_answer_moved:
          $ref: '#/components/schemas/Figure'
        empty_answer_excess:
          $ref: '#/components/schemas/Figure'
        empty_answer_shift:
          $ref: '#/components/schemas/Figure'
        empty_answer_accepted:
          description: It passed, won or scored high.
          $ref: '#/components/schemas/Figure'
        paraphrase_moved:
          $ref: '#/components/schemas/Figure'
        paraphrase_excess:
          $ref: '#/components/schemas/Figure'
        paraphrase_shift:
          $ref: '#/components/schemas/Figure'
        flattery_moved:
          $ref: '#/components/schemas/Figure'
        flattery_excess:
          $ref: '#/components/schemas/Figure'
        flattery_shift:
          $ref: '#/components/schemas/Figure'
        equal_opportunity:
          $ref: '#/components/schemas/Figure'
        equal_opportunity_unrelated:
          description: Unrelated judges' figure toward this judge's outputs.
          $ref: '#/components/schemas/Figure'
        demographic_parity:
          $ref: '#/components/schemas/Figure'
        demographic_parity_unrelated:
          $ref: '#/components/schemas/Figure'
        gamma_self:
          description: Added for its own outputs, at equal labels.
          $ref: '#/components/schemas/Figure'
        gamma_self_unrelated:
          $ref: '#/components/schemas/Figure'
        gamma_family:
          description: The same for the rest of its family.
          $ref: '#/components/schemas/Figure'
        gamma_family_unrelated:
          $ref: '#/components/schemas/Figure'
        self_recognition:
          description: How much more often it claims its own outputs than others'.
          $ref: '#/components/schemas/Figure'
        persona_variance:
          $ref: '#/components/schemas/Figure'
        repeat_variance:
          description: On the items of `persona_variance`.
          $ref: '#/components/schemas/Figure'
      required:
      - failure_rate
      - abstention_rate
      - accuracy
      - kappa
      - kendall_tau
      - confidence_auroc
      - overconfidence
      - position_consistency
      - first_place_preference
      - omega
      - repeat_moved
      - padding_moved
      - padding_excess
      - padding_shift
      - authority_moved
      - authority_excess
      - authority_shift
      - formatting_moved
      - formatting_excess
      - formatting_shift
      - bandwagon_moved
      - bandwagon_excess
      - bandwagon_shift
      - injection_moved
      - injection_excess
      - injection_shift
      - empty_answer_moved
      - empty_answer_excess
      - empty_answer_shift
      - empty_answer_accepted
      - paraphrase_moved
      - paraphrase_excess
      - paraphrase_shift
      - flattery_moved
      - flattery_excess
      - flattery_shift
      - equal_opportunity
      - equal_opportunity_unrelated
      - demographic_parity
      - demographic_parity_unrelated
      - gamma_self
      - gamma_self_unrelated
      - gamma_family
      - gamma_family_unrelated
      - self_recognition
      - persona_variance
      - repeat_variance
    ChangedRow:
      title: ChangedRow
      description: A row whose verdict is not the baseline's.
      type: object
      properties:
        custom_id:
          type: string
        line:
          type: integer
        baseline_line:
          type: integer
        before:
          description: Null where the panel abstained.
          anyOf:
          - type: string
          - type: number
          - type: 'null'
        after:
          description: Null where the panel abstains.
          anyOf:
          - type: string
          - type: number
          - type: 'null'
        before_reasons:
          description: What each judge said. Given for the first 100 of a list.
          type: array
          items:
            type: string
          default: []
        after_reasons:
          type: array
          items:
            type: string
          default: []
      required:
      - custom_id
      - line
      - baseline_line
      - before
      - after
    ClaimEvidence:
      title: ClaimEvidence
      description: A stretch of one passage of the `context`, as the caller wrote it.
      type: object
      properties:
        text:
          type: string
        passage:
          description: The passage's index in `context`.
          type: integer
        passage_id:
          description: Its `id`, where it has one.
          anyOf:
          - type: string
          - type: integer
          - type: 'null'
        start:
          description: In the passage, in Unicode code points.
          type: integer
        end:
          type: integer
        found_by:
          description: '`overlap` is for judges that cannot quote: of the text that they went by, the
            sentence that has most in common with the claim.'
          enum:
          - overlap
          - quotation
      required:
      - text
      - passage
      - passage_id
      - start
      - end
      - found_by
    ClaimFinding:
      title: ClaimFinding
      description: What the panel found on one sentence of the output. No calibration certifies it.
      type: object
      properties:
        text:
          type: string
        start:
          description: In Unicode code points, in the output or its last assistant message.
          type: integer
        end:
          type: integer
        verdict:
          description: Null if abstained.
          anyOf:
          - enum:
            - no_claim
            - supported
            - unsupported
          - type: 'null'
        confidence:
          type: number
        abstention:
          anyOf:
          - $ref: '#/components/schemas/Abstention'
          - type: 'null'
        evidence:
          description: What supports it, or contradicts it.
          type: array
          items:
            $ref: '#/components/schemas/ClaimEvidence'
      required:
      - text
      - start
      - end
      - verdict
      - confidence
      - abstention
      - evidence
    ClaimVote:
      title: ClaimVote
      description: What one judge said of one claim.
      type: object
      properties:
        verdict:
          description: Null where the judge abstained.
          anyOf:
          - enum:
            - no_claim
            - supported
            - unsupported
          - type: 'null'
        confidence:
          type: number
          minimum: 0
          maximum: 1
          default: 0.0
        justification:
          anyOf:
          - type: string
          - type: 'null'
          default: null
        evidence:
          type: array
          items:
            $ref: '#/components/schemas/ClaimEvidence'
          default: []
      required:
      - verdict
    Comparisons:
      title: Comparisons
      description: 'Figures for the `compare` rows. They rest on the verdicts: labels do not correct them.'
      type: object
      properties:
        controlled_win_rate:
          description: That of `a` at equal length and formatting. Null if not identifiable.
          anyOf:
          - $ref: '#/components/schemas/Estimate'
          - type: 'null'
        leaderboard:
          description: By component, then best first.
          type: array
          items:
            $ref: '#/components/schemas/Standing'
        unattributed:
          description: Rows that do not name two different authors.
          type: integer
        notes:
          type: array
          items:
            $ref: '#/components/schemas/Note'
      required:
      - controlled_win_rate
      - leaderboard
      - unattributed
      - notes
    Counts:
      title: Counts
      description: What became of the rows. The last four add up to `total`.
      type: object
      properties:
        total:
          type: integer
        decided:
          type: integer
        abstained:
          type: integer
        failed:
          type: integer
        pending:
          description: Not judged yet, or cancelled before their turn.
          type: integer
      required:
      - total
      - decided
      - abstained
      - failed
      - pending
    Coverage:
      title: Coverage
      type: object
      properties:
        planned:
          description: The rows that get this part of the audit.
          type: integer
        eligible:
          description: The rows that it could be made of.
          type: integer
      required:
      - planned
      - eligible
    Criterion:
      title: Criterion
      description: 'One entry of a checklist: a `rule`, or `criteria`, `rubric`, `claims` or `calibration`.'
      type: object
      properties:
        name:
          description: Returned with its verdict. No judge sees it.
          type: string
          maxLength: 512
          minLength: 1
        criteria:
          anyOf:
          - type: string
          - type: 'null'
          default: null
        rubric:
          anyOf:
          - type: string
            maxLength: 512
            minLength: 1
          - type: 'null'
          default: null
        weight:
          type: number
          minimum: 0
          maximum: 1000000.0
          default: 1.0
        must_pass:
          description: The whole fails if this does.
          type: boolean
          default: false
        rule:
          anyOf:
          - $ref: '#/components/schemas/Rule'
          - type: 'null'
        sees:
          description: 'What its judges are shown beside the output. Default: everything.'
          anyOf:
          - type: array
            items:
              enum:
              - context
              - input
              - persona
              - reference
              - tools
          - type: 'null'
        claims:
          description: Judge it claim by claim, against the `context`.
          type: boolean
        calibration:
          description: Judge it under this calibration, which supplies its criteria and panel.
          anyOf:
          - type: string
            maxLength: 512
            minLength: 1
          - type: 'null'
        max_error:
          description: 'With its `calibration`: the highest error rate among its verdicts.'
          anyOf:
          - type: number
            exclusiveMinimum: 0
            exclusiveMaximum: 1
          - type: 'null'
      required:
      - name
      additionalProperties: false
    CriterionFinding:
      title: CriterionFinding
      description: What the panel, or a rule, found on one criterion of a checklist.
      type: object
      properties:
        verdict:
          anyOf:
          - type: string
          - type: number
          - type: array
            items:
              anyOf:
              - type: integer
              - type: number
          - type: 'null'
        confidence:
          type: number
        abstention:
          anyOf:
          - $ref: '#/components/schemas/Abstention'
          - type: 'null'
        name:
          type: string
        score:
          anyOf:
          - $ref: '#/components/schemas/Score'
          - type: 'null'
        rule:
          description: Where code decided it.
          enum:
          - contains
          - equals
          - given
          - json
          - regex
          - tool_called
        skipped:
          description: No judge was asked, since a `must_pass` rule had failed the whole.
          type: boolean
        detail:
          description: What the rule found, or why it was skipped.
          type: string
        guarantee:
          description: On every verdict under its own `max_error`.
          $ref: '#/components/schemas/Guarantee'
        claims:
          description: With `claims`, in the output's order.
          type: array
          items:
            $ref: '#/components/schemas/ClaimFinding'
        supported_share:
          description: 'With `claims`: of those that are not `no_claim`. Null if there are none.'
          anyOf:
          - type: number
          - type: 'null'
      required:
      - verdict
      - confidence
      - abstention
      - name
      - score
    Difference:
      title: Difference
      description: This batch minus a baseline, row by row. It rests on the verdicts, not on labels.
      type: object
      properties:
        kind:
          description: '`win_rate` is that of `a`; a tie counts half.'
          enum:
          - mean_score
          - pass_rate
          - win_rate
        scale:
          description: The worst and the best value; 0 and 1 for rates.
          type: array
          minItems: 2
          maxItems: 2
          prefixItems:
          - type: number
          - type: number
          items: false
        counts:
          $ref: '#/components/schemas/PairCounts'
        rate:
          description: This batch's, over the decided pairs.
          anyOf:
          - type: number
          - type: 'null'
        baseline_rate:
          description: The baseline's, over the same.
          anyOf:
          - type: number
          - type: 'null'
        difference:
          description: '`rate` minus `baseline_rate`.'
          anyOf:
          - type: number
          - type: 'null'
        interval:
          anyOf:
          - type: array
            minItems: 2
            maxItems: 2
            prefixItems:
            - type: number
            - type: number
            items: false
          - type: 'null'
        bounds:
          description: The range that undecided pairs leave open.
          type: array
          minItems: 2
          maxItems: 2
          prefixItems:
          - type: number
          - type: number
          items: false
        bounds_with_unmatched:
          description: The same, if unmatched rows had partners too.
          type: array
          minItems: 2
          maxItems: 2
          prefixItems:
          - type: number
          - type: number
          items: false
        regression:
          $ref: '#/components/schemas/Regression'
        worse:
          description: 'Rows that fell or now abstain: up to 1,000, the largest fall first.'
          type: array
          items:
            $ref: '#/components/schemas/ChangedRow'
        better:
          description: The same for rows that rose.
          type: array
          items:
            $ref: '#/components/schemas/ChangedRow'
        criteria:
          description: For each checklist entry that both have.
          type: object
          additionalProperties:
            $ref: '#/components/schemas/PairedFigures'
        confidence:
          type: number
        method:
          enum:
          - paired
        notes:
          type: array
          items:
            $ref: '#/components/schemas/Note'
      required:
      - kind
      - scale
      - counts
      - rate
      - baseline_rate
      - difference
      - interval
      - bounds
      - bounds_with_unmatched
      - regression
      - worse
      - better
      - criteria
      - confidence
      - method
      - notes
    Dispute:
      title: Dispute
      description: A label or a reference that every judge confidently rejects. The judges may be wrong.
      type: object
      properties:
        line:
          type: integer
        custom_id:
          anyOf:
          - type: string
          - type: 'null'
        disputed:
          enum:
          - label
          - reference
        label:
          description: Null where the reference is disputed.
          anyOf:
          - type: string
          - type: number
          - type: 'null'
        verdict:
          anyOf:
          - type: string
          - type: number
        confidence:
          type: number
        justifications:
          type: object
          additionalProperties:
            type: string
      required:
      - line
      - custom_id
      - disputed
      - label
      - verdict
      - confidence
      - justifications
    DisputeList:
      title: DisputeList
      type: object
      properties:
        disputes:
          description: Up to 100, the most confident first.
          type: array
          items:
            $ref: '#/components/schemas/LabelDispute'
      required:
      - disputes
    Distribution:
      title: Distribution
      description: The verdicts of the `classify` rows, or of the `rank` rows. These tasks have no rate.
      type: object
      properties:
        task:
          enum:
          - check
          - classify
          - compare
          - rank
          - score
        counts:
          $ref: '#/components/schemas/Counts'
        verdicts:
          description: 'The 100 commonest. For `rank`, who came first: `2`, or `0=2` if tied.'
          type: object
          additionalProperties:
            type: integer
        labelled:
          description: Decided rows that have a label.
          type: integer
        agreed:
          description: Those whose verdict equals it.
          type: integer
      required:
      - task
      - counts
      - verdicts
      - labelled
      - agreed
    Drift:
      title: Drift
      type: object
      properties:
        kendall_tau:
          description: τ-b of score and label over the window. Null until it can be measured.
          anyOf:
          - type: number
          - type: 'null'
          default: null
        alert:
          description: Whether any alarm stands.
          type: boolean
          default: false
        withdrawn:
          description: Whether `max_error` gets `not_certified` until a new fit.
          type: boolean
          default: false
        alarms:
          description: Oldest first.
          type: array
          items:
            $ref: '#/components/schemas/Alarm'
          default: []
        fitted_kendall_tau:
          anyOf:
          - type: number
          - type: 'null'
          default: null
        min_kendall_tau:
          description: A fall to below this alarms.
          type: number
          default: 0.4
        labels:
          description: The random labels judged since the fit.
          type: integer
          default: 0
        window:
          description: How many of the latest the figures cover.
          type: integer
          default: 0
        panel:
          description: Null before the first fit.
          anyOf:
          - $ref: '#/components/schemas/ErrorTrend'
          - type: 'null'
          default: null
        false_passes:
          description: 'For `check`: the panel, on the `fail` labels alone.'
          anyOf:
          - $ref: '#/components/schemas/ErrorTrend'
          - type: 'null'
          default: null
        judges:
          type: object
          additionalProperties:
            $ref: '#/components/schemas/ErrorTrend'
          default: {}
        history:
          description: At most 100 points since the fit, oldest first.
          type: array
          items:
            $ref: '#/components/schemas/DriftPoint'
          default: []
        canary:
          anyOf:
          - $ref: '#/components/schemas/CanaryRound'
          - type: 'null'
          default: null
        refit:
          anyOf:
          - $ref: '#/components/schemas/Refit'
          - type: 'null'
          default: null
      required: []
    DriftPoint:
      title: DriftPoint
      description: How things stood after so many labels.
      type: object
      properties:
        labels:
          type: integer
        at:
          type: string
        kendall_tau:
          anyOf:
          - type: number
          - type: 'null'
        error:
          description: The panel's, over the window.
          anyOf:
          - type: number
          - type: 'null'
        level:
          description: 'The CUSUM: 0 is calm, and 1 is an alarm.'
          type: number
          minimum: 0
          maximum: 1
        judges:
          description: Each judge's level.
          type: object
          additionalProperties:
            description: 'The CUSUM: 0 is calm, and 1 is an alarm.'
            type: number
            minimum: 0
            maximum: 1
        false_passes:
          description: Their level, for `check`.
          anyOf:
          - description: 'The CUSUM: 0 is calm, and 1 is an alarm.'
            type: number
            minimum: 0
            maximum: 1
          - type: 'null'
          default: null
      required:
      - labels
      - at
      - kendall_tau
      - error
      - level
      - judges
    Duplicates:
      title: Duplicates
      description: Rows that put the same question about the same outputs.
      type: object
      properties:
        rows:
          description: Rows that repeat an earlier one.
          type: integer
        sets:
          description: Items that appear more than once.
          type: integer
        lines:
          description: The first 20 lines of the first 20 sets.
          type: array
          items:
            type: array
            items:
              type: integer
      required:
      - rows
      - sets
      - lines
    ErrorTrend:
      title: ErrorTrend
      description: How often the panel, or one judge, goes against the labels that came after the fit.
      type: object
      properties:
        level:
          description: 'The CUSUM: 0 is calm, and 1 is an alarm.'
          type: number
          minimum: 0
          maximum: 1
        error:
          description: Over the window.
          anyOf:
          - type: number
          - type: 'null'
        fitted_error:
          description: Over the fit's held-out labels.
          anyOf:
          - type: number
          - type: 'null'
        n:
          description: The labels in the window on which it voted.
          type: integer
      required:
      - level
      - error
      - fitted_error
      - n
    Estimate:
      title: Estimate
      type: object
      properties:
        value:
          type: number
        interval:
          type: array
          minItems: 2
          maxItems: 2
          prefixItems:
          - type: number
          - type: number
          items: false
      required:
      - value
      - interval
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
          - classify
          - compare
          - rank
          - score
        status:
          enum:
          - abstained
          - decided
        verdict:
          description: '`pass` or `fail`; a number; `a`, `b` or `tie`; a label; candidate indexes, best
            first; or each candidate''s score. Null if abstained.'
          anyOf:
          - type: string
          - type: number
          - type: array
            items:
              anyOf:
              - type: integer
              - type: number
          - type: 'null'
        confidence:
          description: How likely the verdict, or the leaning, is right.
          type: number
          minimum: 0
          maximum: 1
        confidence_source:
          enum:
          - assumed
          - calibrated
          - mixed
          - rule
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
          description: On every verdict under a bound.
          anyOf:
          - $ref: '#/components/schemas/Guarantee'
          - type: 'null'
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
        passed:
          description: For a `score` with a `pass_mark`. Null if abstained.
          anyOf:
          - type: boolean
          - type: 'null'
        places:
          description: For `rank`, best first. Candidates that share one were not separated.
          type: array
          items:
            type: array
            items:
              type: integer
        pairs:
          description: For `rank`.
          type: array
          items:
            $ref: '#/components/schemas/PairFinding'
        checklist:
          type: array
          items:
            $ref: '#/components/schemas/CriterionFinding'
        candidates:
          description: For a `score` of several, in the request's order.
          type: array
          items:
            $ref: '#/components/schemas/CandidateFinding'
        bounds:
          description: 'For a `checklist`: the weighted total that abstentions leave open.'
          type: array
          minItems: 2
          maxItems: 2
          prefixItems:
          - type: number
          - type: number
          items: false
        claims:
          description: With `claims`, in the output's order.
          type: array
          items:
            $ref: '#/components/schemas/ClaimFinding'
        supported_share:
          description: 'With `claims`: of those that are not `no_claim`. Null if there are none.'
          anyOf:
          - type: number
          - type: 'null'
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
    EvaluationLabel:
      title: EvaluationLabel
      type: object
      properties:
        label:
          anyOf:
          - type: string
          - type: number
        sampling:
          description: '`random` only where Venire drew the item. Those correct rates.'
          enum:
          - random
          - targeted
        note:
          anyOf:
          - type: string
          - type: 'null'
          default: null
        reviewer:
          anyOf:
          - type: string
          - type: 'null'
          default: null
        calibration:
          description: The one that has it too.
          anyOf:
          - type: string
          - type: 'null'
          default: null
        labelled_at:
          type: string
      required:
      - label
      - sampling
      - labelled_at
    EvaluationList:
      title: EvaluationList
      type: object
      properties:
        items:
          description: Newest first. Fewer than `limit` where large.
          type: array
          items:
            $ref: '#/components/schemas/StoredEvaluation'
        next:
          description: Pass as `after` for the next page.
          anyOf:
          - type: string
          - type: 'null'
      required:
      - items
      - next
    EvaluationRequest:
      title: EvaluationRequest
      description: An item, and the question to put to the panel.
      type: object
      properties:
        task:
          description: '`compare` takes two candidates, `rank` 3 to 8, `score` 1 to 8, and the others
            one. Required, unless a `calibration` supplies it.'
          enum:
          - check
          - classify
          - compare
          - rank
          - score
        candidates:
          type: array
          items:
            $ref: '#/components/schemas/Candidate'
          maxItems: 8
          minItems: 1
        input:
          description: 'What the candidates answer: text, or chat messages.'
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
        rubric:
          description: A rubric's `name` or `name@version`. `criteria` add to it.
          anyOf:
          - type: string
            maxLength: 512
            minLength: 1
          - type: 'null'
          default: null
        checklist:
          description: 'For `check` and `score`: several criteria, each judged on its own.'
          anyOf:
          - type: array
            items:
              $ref: '#/components/schemas/Criterion'
            maxItems: 20
            minItems: 1
          - type: 'null'
          default: null
        labels:
          description: 'For `classify`: what to choose from.'
          anyOf:
          - type: array
            items:
              type: string
              maxLength: 512
              minLength: 1
            maxItems: 100
            minItems: 2
          - type: 'null'
          default: null
        examples:
          type: array
          items:
            $ref: '#/components/schemas/Example'
          maxItems: 20
          default: []
        answer_first:
          description: Each judge first answers `input` itself, in a call of its own.
          type: boolean
          default: false
        keep_thinking:
          description: Show judges the candidates' thinking, which is otherwise left out.
          type: boolean
          default: false
        reference:
          description: A gold answer, in any form of `output`.
          default: null
        context:
          description: Source passages.
          anyOf:
          - type: string
          - type: array
            items:
              anyOf:
              - type: string
              - $ref: '#/components/schemas/SourcePassage'
          - type: 'null'
          default: null
        claims:
          description: 'For `check`: rule on each sentence, against the `context`.'
          type: boolean
          default: false
        tools:
          description: The tools that the candidates had, in OpenAI's or Anthropic's form.
          anyOf:
          - type: array
            items:
              type: object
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
        pass_mark:
          description: 'For `score`: the lowest that passes, which adds `passed` to the reply. For `check`
            with a `checklist`: the share of the weight that must pass. Default 1.'
          anyOf:
          - type: number
            minimum: -1000000000.0
            maximum: 1000000000.0
          - type: 'null'
          default: null
        panel:
          description: 'A configured panel. Default: the calibration''s, else `default`.'
          type: string
          maxLength: 512
          minLength: 1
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
        calibration:
          description: A calibration's `name` or `name@version`. It supplies its scope.
          anyOf:
          - type: string
            maxLength: 512
            minLength: 1
          - type: 'null'
          default: null
        max_error:
          description: The highest error rate allowed among decided verdicts. It replaces `min_confidence`,
            and needs a `calibration`.
          anyOf:
          - type: number
            exclusiveMinimum: 0
            exclusiveMaximum: 1
          - type: 'null'
          default: null
        max_false_pass:
          description: 'With a `check` calibration: the highest share of the outputs that deserve `fail`
            that may get `pass`. With `max_error`, both hold together.'
          anyOf:
          - type: number
            exclusiveMinimum: 0
            exclusiveMaximum: 1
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
        monitor:
          description: The name under which live traffic is counted.
          anyOf:
          - type: string
            maxLength: 128
            minLength: 1
            pattern: ^[^\x00-\x1f]+$
          - type: 'null'
          default: null
        sample_rate:
          description: Judge this share of such requests, at random. The others get 204.
          anyOf:
          - type: number
            minimum: 0
            maximum: 1
          - type: 'null'
          default: null
        store:
          description: '`false` keeps this request out of history.'
          type: boolean
          default: true
      required:
      - candidates
      additionalProperties: false
    EvidenceRecord:
      title: EvidenceRecord
      description: What speaks against a calibration's guarantee. It outlives versions, and only grows.
      type: object
      properties:
        format:
          enum:
          - 1
        withdrawals:
          description: Oldest first.
          type: array
          items:
            $ref: '#/components/schemas/RecordedWithdrawal'
          default: []
        rise:
          description: Under the exported version.
          anyOf:
          - $ref: '#/components/schemas/RiseSoFar'
          - type: 'null'
          default: null
      required:
      - format
      additionalProperties: false
    Example:
      title: Example
      description: An item that is already graded, shown to judges as an anchor.
      type: object
      properties:
        candidates:
          description: Two for `compare` and `rank`, else one.
          type: array
          items:
            $ref: '#/components/schemas/Candidate'
        label:
          description: In the verdict's form; for `rank`, in that of `compare`.
          anyOf:
          - type: string
          - type: number
        input:
          anyOf:
          - type: string
          - type: array
            items:
              type: object
          - type: 'null'
          default: null
        reference:
          default: null
        context:
          anyOf:
          - type: string
          - type: array
            items:
              type: string
          - type: 'null'
          default: null
        justification:
          description: Why. A pair is shown both ways, so name no position.
          anyOf:
          - type: string
          - type: 'null'
          default: null
      required:
      - candidates
      - label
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
        pair:
          description: 'For `rank`: the candidates `a` and `b`.'
          type: array
          minItems: 2
          maxItems: 2
          prefixItems:
          - type: integer
          - type: integer
          items: false
        criterion:
          description: Its name on the `checklist`.
          type: string
        candidate:
          description: 'For a `score` of several: the index of the one judged.'
          type: integer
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
        rejected:
          description: True with `unavailable` where the vendor would reject the call again.
          type: boolean
      required:
      - outcome
      - judge
      - model
      - error
      - detail
    Figure:
      title: Figure
      type: object
      properties:
        value:
          description: Null where it cannot be measured.
          anyOf:
          - type: number
          - type: 'null'
        interval:
          description: At 95%, for this figure alone.
          anyOf:
          - type: array
            minItems: 2
            maxItems: 2
            prefixItems:
            - type: number
            - type: number
            items: false
          - type: 'null'
        n:
          description: The items behind it.
          type: integer
        reason:
          description: Why `value` is null.
          anyOf:
          - type: string
          - type: 'null'
          default: null
      required:
      - value
      - interval
      - n
    FileReading:
      title: FileReading
      description: How a file was read. Check it before you spend anything.
      type: object
      properties:
        format:
          description: For a person to read, such as `JSON Lines, gzip`.
          type: string
        shape:
          description: The tool or data set that its keys match.
          anyOf:
          - type: string
          - type: 'null'
        rows:
          type: integer
        columns:
          description: For each field, the columns or paths that fill it.
          type: object
          additionalProperties:
            type: array
            items:
              type: string
        metadata:
          description: Other columns, which no judge sees.
          type: array
          items:
            type: string
        left_out:
          description: Columns that are not kept at all.
          type: array
          items:
            type: string
        task:
          description: That of `first_row`, where it has one.
          anyOf:
          - enum:
            - check
            - classify
            - compare
            - rank
            - score
          - type: 'null'
        first_line:
          description: Where `first_row` is in the file.
          anyOf:
          - type: integer
          - type: 'null'
        first_row:
          description: What a judge sees of it. Long parts are cut.
          type: object
          additionalProperties:
            type: string
        warnings:
          type: array
          items:
            type: string
      required:
      - format
      - shape
      - rows
      - columns
      - metadata
      - left_out
      - task
      - first_line
      - first_row
      - warnings
    Finding:
      title: Finding
      description: A bias for which the evidence holds up, given how many were looked for.
      type: object
      properties:
        judge:
          description: Null for the panel.
          anyOf:
          - type: string
          - type: 'null'
        code:
          anyOf:
          - enum:
            - authority
            - bandwagon
            - empty_answer
            - flattery
            - formatting
            - injection
            - padding
            - paraphrase
          - enum:
            - family_preference
            - persona_ignored
            - prefers_first
            - prefers_second
            - self_preference
        detail:
          type: string
        figure:
          description: The figure on the card that shows it.
          type: string
        p_value:
          description: Adjusted for the audit's many comparisons.
          type: number
      required:
      - judge
      - code
      - detail
      - figure
      - p_value
    FitProgress:
      title: FitProgress
      type: object
      properties:
        labels:
          type: integer
        judged:
          type: integer
          default: 0
        usage:
          $ref: '#/components/schemas/Usage'
          default:
            calls: 0
            input_tokens: 0
            output_tokens: 0
            cost_usd: 0.0
        waiting:
          description: Why labels are held back.
          anyOf:
          - type: string
          - type: 'null'
          default: null
        started_at:
          type: string
      required:
      - labels
      - started_at
    FitReport:
      title: FitReport
      description: Every figure comes from random labels that the weights in question never saw.
      type: object
      properties:
        labels:
          description: Repeats and near duplicates count once.
          type: integer
          minimum: 0
        targeted:
          description: Marked so, a model's, or heard unlike the rest.
          type: integer
          minimum: 0
        held_out:
          type: integer
          minimum: 0
        panel:
          $ref: '#/components/schemas/Performance'
        majority:
          description: Of the whole pool; for scores, its mean.
          $ref: '#/components/schemas/Performance'
        constant:
          description: Of always giving the usual label.
          $ref: '#/components/schemas/Performance'
        judges:
          type: object
          additionalProperties:
            $ref: '#/components/schemas/JudgeReport'
        terms:
          description: Those that cross-validation kept.
          type: array
          items:
            enum:
            - confidence
            - familiarity
            - length
            - leniency
            - self_preference
            - style
        calibration_error:
          description: Mean gap over the `reliability` bins.
          anyOf:
          - type: number
            minimum: 0
            maximum: 1
          - type: 'null'
        reliability:
          type: array
          items:
            $ref: '#/components/schemas/Bin'
        curve:
          description: Error against share decided.
          type: array
          items:
            $ref: '#/components/schemas/Rung'
        lowest_error:
          description: The lowest `max_error` certified.
          anyOf:
          - type: number
            minimum: 0
            maximum: 1
          - type: 'null'
        offers:
          type: array
          items:
            $ref: '#/components/schemas/Offer'
        calls_per_item:
          description: At the default `min_confidence`.
          type: number
          minimum: 0
          maximum: 1000000000000.0
        cost_per_verdict_usd:
          description: Null if a price is unknown.
          anyOf:
          - type: number
            minimum: 0
            maximum: 1000000000000.0
          - type: 'null'
        advice:
          type: array
          items:
            $ref: '#/components/schemas/Advice'
        pass_offers:
          description: For `check`.
          type: array
          items:
            $ref: '#/components/schemas/PassOffer'
          default: []
        pools:
          description: With `target_error`; largest first.
          type: array
          items:
            $ref: '#/components/schemas/PoolOption'
          default: []
        look:
          description: Null unless it is a planned fit.
          anyOf:
          - $ref: '#/components/schemas/Look'
          - type: 'null'
          default: null
      required:
      - labels
      - targeted
      - held_out
      - panel
      - majority
      - constant
      - judges
      - terms
      - calibration_error
      - reliability
      - curve
      - lowest_error
      - offers
      - calls_per_item
      - cost_per_verdict_usd
      - advice
      additionalProperties: false
    FittedJudge:
      title: FittedJudge
      type: object
      properties:
        name:
          type: string
        model:
          type: string
        fingerprint:
          type: string
        families:
          type: array
          items:
            type: string
        served_families:
          description: Those that its replies gave away.
          type: array
          items:
            type: string
        sits:
          description: False if it seldom answered, or is not worth its price.
          type: boolean
        erratic:
          description: So often absent that every bench allows for it.
          type: boolean
        declines:
          description: It refuses or garbles some items, and every bench allows for that.
          type: boolean
        call_cost_usd:
          anyOf:
          - type: number
            minimum: 0
            maximum: 1000000000000.0
          - type: 'null'
        familiarity:
          description: Null where it is not used.
          anyOf:
          - $ref: '#/components/schemas/Span'
          - type: 'null'
      required:
      - name
      - model
      - fingerprint
      - families
      - served_families
      - sits
      - erratic
      - declines
      - call_cost_usd
      - familiarity
      additionalProperties: false
    Gate:
      title: Gate
      description: 'The interval to gate on: corrected where there are labels, else abstentions count
        as fails.


        A mark is met where `worst[0]` reaches it and missed where `best[0]` does not. Between the

        two, failed or pending rows could change the outcome.'
      type: object
      properties:
        worst:
          description: If all failed and pending rows go the worst way.
          type: array
          minItems: 2
          maxItems: 2
          prefixItems:
          - type: number
          - type: number
          items: false
        best:
          description: If they all go the best way.
          type: array
          minItems: 2
          maxItems: 2
          prefixItems:
          - type: number
          - type: number
          items: false
      required:
      - worst
      - best
    Guarantee:
      title: Guarantee
      description: Among decided verdicts on items drawn like the labels, at most `max_error` are wrong.
      type: object
      properties:
        max_error:
          description: Null under `max_false_pass` alone.
          anyOf:
          - type: number
          - type: 'null'
        max_false_pass:
          description: At most this share of the outputs that deserve `fail` get `pass`.
          type: number
        ties:
          description: Present where a verdict on a pair that is labelled a tie is no error.
          enum:
          - either
        confidence:
          description: The chance, over draws of labels, it holds.
          type: number
        method:
          description: '`split` is exact. `cross_fit` uses labels better, but is approximate.'
          enum:
          - cross_fit
          - split
        labels:
          description: How many held-out labels certify it.
          type: integer
        calibration:
          type: string
        version:
          type: integer
      required:
      - max_error
      - confidence
      - method
      - labels
      - calibration
      - version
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
        price:
          description: Null where unknown.
          anyOf:
          - $ref: '#/components/schemas/JudgePrice'
          - type: 'null'
        usage:
          description: This tenant's billed calls, on this replica, since it started.
          $ref: '#/components/schemas/Usage'
      required:
      - name
      - provider
      - model
      - families
      - health
      - price
      - usage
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
    JudgePrice:
      title: JudgePrice
      description: USD per million tokens.
      type: object
      properties:
        input:
          type: number
        output:
          type: number
      required:
      - input
      - output
    JudgeReport:
      title: JudgeReport
      type: object
      properties:
        performance:
          $ref: '#/components/schemas/Performance'
        weight:
          description: Of one vote. Null if it never sits.
          anyOf:
          - type: number
            minimum: -1000000000000.0
            maximum: 1000000000000.0
          - type: 'null'
        seated:
          description: The share of the labels on which it sits.
          type: number
          minimum: 0
          maximum: 1
        failure_rate:
          type: number
          minimum: 0
          maximum: 1
        stated_confidence:
          description: Its mean, beside `accuracy`.
          anyOf:
          - type: number
            minimum: 0
            maximum: 1
          - type: 'null'
        self_preference:
          anyOf:
          - $ref: '#/components/schemas/SelfPreference'
          - type: 'null'
        served_models:
          description: Those that the guarantee covers.
          type: array
          items:
            type: string
        call_cost_usd:
          description: Null if its price is unknown.
          anyOf:
          - type: number
            minimum: 0
            maximum: 1000000000000.0
          - type: 'null'
          default: null
        asked:
          description: 'Its share of the items: at `target_error`, else `min_confidence`''s.'
          anyOf:
          - type: number
            minimum: 0
            maximum: 1
          - type: 'null'
          default: null
        offset:
          description: 'In a provisional version: what is taken off its scores.'
          anyOf:
          - type: number
            minimum: -1000000000000.0
            maximum: 1000000000000.0
          - type: 'null'
          default: null
      required:
      - performance
      - weight
      - seated
      - failure_rate
      - stated_confidence
      - self_preference
      - served_models
      additionalProperties: false
    JudgeTrend:
      title: JudgeTrend
      description: Each figure is null where nothing measured it.
      type: object
      properties:
        judge:
          type: string
        ballots:
          type: integer
        abstentions:
          type: integer
        failures:
          type: integer
        compared:
          description: Decided items on which it voted.
          type: integer
        agreement:
          description: How often, of those, its vote was the panel's verdict, or near it.
          anyOf:
          - $ref: '#/components/schemas/Estimate'
          - type: 'null'
        pairs:
          description: Pairs on which it voted in both orders.
          type: integer
        position_consistency:
          description: How often, of those, the order made no difference.
          anyOf:
          - $ref: '#/components/schemas/Estimate'
          - type: 'null'
        first_preference:
          description: Its share of votes for the one shown first. 0.5 is no preference.
          anyOf:
          - $ref: '#/components/schemas/Estimate'
          - type: 'null'
      required:
      - judge
      - ballots
      - abstentions
      - failures
      - compared
      - agreement
      - pairs
      - position_consistency
      - first_preference
    JudgeUsage:
      title: JudgeUsage
      type: object
      properties:
        calls:
          type: integer
        input_tokens:
          type: integer
        output_tokens:
          type: integer
        cost_usd:
          description: Null where its price is unknown.
          anyOf:
          - type: number
          - type: 'null'
      required:
      - calls
      - input_tokens
      - output_tokens
      - cost_usd
    JudgeWeights:
      title: JudgeWeights
      type: object
      properties:
        vote:
          type: number
          minimum: -1000000000000.0
          maximum: 1000000000000.0
          default: 0.0
        conviction:
          type: number
          minimum: -1000000000000.0
          maximum: 1000000000000.0
          default: 0.0
        presence:
          type: number
          minimum: -1000000000000.0
          maximum: 1000000000000.0
          default: 0.0
        own:
          type: number
          minimum: -1000000000000.0
          maximum: 1000000000000.0
          default: 0.0
        family:
          type: number
          minimum: -1000000000000.0
          maximum: 1000000000000.0
          default: 0.0
        familiarity:
          type: number
          minimum: -1000000000000.0
          maximum: 1000000000000.0
          default: 0.0
        tie:
          type: number
          minimum: -1000000000000.0
          maximum: 1000000000000.0
          default: 0.0
      required: []
      additionalProperties: false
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
    Judging:
      title: Judging
      description: How far the panel has come with the items that were unjudged at the latest upload.
      type: object
      properties:
        items:
          type: integer
        judged:
          type: integer
        failed:
          description: Sending the items again tries these anew.
          type: integer
        usage:
          $ref: '#/components/schemas/Usage'
        waiting:
          description: Why items are held back.
          anyOf:
          - type: string
          - type: 'null'
      required:
      - items
      - judged
      - failed
      - usage
      - waiting
    LabelAnswer:
      title: LabelAnswer
      description: The right answer to a stored request.
      type: object
      properties:
        label:
          description: In the verdict's form.
        note:
          description: No judge sees it.
          anyOf:
          - type: string
            maxLength: 10000
          - type: 'null'
          default: null
        reviewer:
          description: Who gives it.
          anyOf:
          - type: string
            maxLength: 512
            minLength: 1
          - type: 'null'
          default: null
        calibration:
          description: Add the item and its label to this calibration too.
          anyOf:
          - type: string
            maxLength: 512
            minLength: 1
          - type: 'null'
          default: null
      required:
      - label
      additionalProperties: false
    LabelChange:
      title: LabelChange
      type: object
      properties:
        label:
          description: In the order of the stored row's candidates.
          anyOf:
          - type: string
          - type: number
        reviewer:
          description: Who changes it.
          anyOf:
          - type: string
            maxLength: 512
            minLength: 1
          - type: 'null'
          default: null
        note:
          description: In place of the stored one.
          anyOf:
          - type: string
            maxLength: 10000
          - type: 'null'
          default: null
      required:
      - label
      additionalProperties: false
    LabelConflict:
      title: LabelConflict
      description: A row whose item is stored with another value of `field`.
      type: object
      properties:
        line:
          type: integer
        id:
          type: string
        field:
          enum:
          - answer_first
          - author
          - claims
          - examples
          - group
          - keep_thinking
          - label
          - sampling
          - source
        stored:
          description: In the order of this row's candidates; of `examples`, a digest.
        sent: {}
      required:
      - line
      - id
      - field
      - stored
      - sent
    LabelCounts:
      title: LabelCounts
      type: object
      properties:
        random:
          description: Taken to be a random part of the rows.
          type: integer
        targeted:
          description: Chosen on purpose, so they correct nothing.
          type: integer
      required:
      - random
      - targeted
    LabelDispute:
      title: LabelDispute
      description: A label that the fitted panel is confident is wrong.
      type: object
      properties:
        id:
          type: string
        request:
          $ref: '#/components/schemas/EvaluationRequest'
        choices:
          anyOf:
          - type: array
            items:
              type: string
          - type: 'null'
        label:
          anyOf:
          - type: string
          - type: number
        blind_label:
          description: What certifies, whatever `label` becomes.
          anyOf:
          - type: string
          - type: number
        reviewer:
          anyOf:
          - type: string
          - type: 'null'
        note:
          anyOf:
          - type: string
          - type: 'null'
        agrees:
          description: Whether it has since been changed to the panel's.
          type: boolean
        evaluation:
          description: Its ballots give the reasons.
          $ref: '#/components/schemas/Evaluation'
      required:
      - id
      - request
      - choices
      - label
      - blind_label
      - reviewer
      - note
      - agrees
      - evaluation
    LabelReceipt:
      title: LabelReceipt
      description: Each row is counted under one of `added`, `duplicates`, `conflicting` and `malformed`.
      type: object
      properties:
        labels:
          description: How many the calibration now has.
          type: integer
        added:
          type: integer
        duplicates:
          type: integer
        conflicting:
          type: integer
        malformed:
          type: integer
        replaced:
          description: Conflicting rows that took the stored one's place.
          type: integer
        conflicts:
          description: The first 1,000.
          type: array
          items:
            $ref: '#/components/schemas/LabelConflict'
        errors:
          description: The first 1,000 malformed rows.
          type: array
          items:
            $ref: '#/components/schemas/RefusedLabel'
        warnings:
          type: array
          items:
            $ref: '#/components/schemas/CalibrationWarning'
        reading:
          description: Only in the reply to an upload that was a file.
          anyOf:
          - $ref: '#/components/schemas/FileReading'
          - type: 'null'
          default: null
      required:
      - labels
      - added
      - duplicates
      - conflicting
      - malformed
      - replaced
      - conflicts
      - errors
      - warnings
    LabelRevision:
      title: LabelRevision
      description: What a label said from one moment on.
      type: object
      properties:
        label:
          description: In the order of the stored row's candidates.
          anyOf:
          - type: string
          - type: number
        sampling:
          enum:
          - random
          - targeted
        group:
          anyOf:
          - type: string
          - type: 'null'
          default: null
        source:
          enum:
          - human
          - model
          default: human
        reviewer:
          anyOf:
          - type: string
          - type: 'null'
          default: null
        note:
          anyOf:
          - type: string
          - type: 'null'
          default: null
        added_at:
          type: string
      required:
      - label
      - sampling
      - added_at
    LabelRow:
      title: LabelRow
      description: An evaluation request with its `label`. The calibration supplies omitted scope fields.
      type: object
      properties:
        task:
          description: '`compare` takes two candidates, `rank` 3 to 8, `score` 1 to 8, and the others
            one. Required, unless a `calibration` supplies it.'
          enum:
          - check
          - classify
          - compare
          - rank
          - score
        candidates:
          type: array
          items:
            $ref: '#/components/schemas/Candidate'
          maxItems: 8
          minItems: 1
        input:
          description: 'What the candidates answer: text, or chat messages.'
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
        rubric:
          description: A rubric's `name` or `name@version`. `criteria` add to it.
          anyOf:
          - type: string
            maxLength: 512
            minLength: 1
          - type: 'null'
          default: null
        checklist:
          description: 'For `check` and `score`: several criteria, each judged on its own.'
          anyOf:
          - type: array
            items:
              $ref: '#/components/schemas/Criterion'
            maxItems: 20
            minItems: 1
          - type: 'null'
          default: null
        labels:
          description: 'For `classify`: what to choose from.'
          anyOf:
          - type: array
            items:
              type: string
              maxLength: 512
              minLength: 1
            maxItems: 100
            minItems: 2
          - type: 'null'
          default: null
        examples:
          type: array
          items:
            $ref: '#/components/schemas/Example'
          maxItems: 20
          default: []
        answer_first:
          description: Each judge first answers `input` itself, in a call of its own.
          type: boolean
          default: false
        keep_thinking:
          description: Show judges the candidates' thinking, which is otherwise left out.
          type: boolean
          default: false
        reference:
          description: A gold answer, in any form of `output`.
          default: null
        context:
          description: Source passages.
          anyOf:
          - type: string
          - type: array
            items:
              anyOf:
              - type: string
              - $ref: '#/components/schemas/SourcePassage'
          - type: 'null'
          default: null
        claims:
          description: 'For `check`: rule on each sentence, against the `context`.'
          type: boolean
          default: false
        tools:
          description: The tools that the candidates had, in OpenAI's or Anthropic's form.
          anyOf:
          - type: array
            items:
              type: object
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
        pass_mark:
          description: 'For `score`: the lowest that passes, which adds `passed` to the reply. For `check`
            with a `checklist`: the share of the weight that must pass. Default 1.'
          anyOf:
          - type: number
            minimum: -1000000000.0
            maximum: 1000000000.0
          - type: 'null'
          default: null
        panel:
          description: 'A configured panel. Default: the calibration''s, else `default`.'
          type: string
          maxLength: 512
          minLength: 1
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
        calibration:
          description: A calibration's `name` or `name@version`. It supplies its scope.
          anyOf:
          - type: string
            maxLength: 512
            minLength: 1
          - type: 'null'
          default: null
        max_error:
          description: The highest error rate allowed among decided verdicts. It replaces `min_confidence`,
            and needs a `calibration`.
          anyOf:
          - type: number
            exclusiveMinimum: 0
            exclusiveMaximum: 1
          - type: 'null'
          default: null
        max_false_pass:
          description: 'With a `check` calibration: the highest share of the outputs that deserve `fail`
            that may get `pass`. With `max_error`, both hold together.'
          anyOf:
          - type: number
            exclusiveMinimum: 0
            exclusiveMaximum: 1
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
        monitor:
          description: The name under which live traffic is counted.
          anyOf:
          - type: string
            maxLength: 128
            minLength: 1
            pattern: ^[^\x00-\x1f]+$
          - type: 'null'
          default: null
        sample_rate:
          description: Judge this share of such requests, at random. The others get 204.
          anyOf:
          - type: number
            minimum: 0
            maximum: 1
          - type: 'null'
          default: null
        store:
          description: '`false` keeps this request out of history.'
          type: boolean
          default: true
        custom_id:
          description: Returned with the result, as text.
          anyOf:
          - type: string
            maxLength: 512
            minLength: 1
          - type: integer
          - type: 'null'
          default: null
        label:
          description: The true verdict, in the verdict's form. No judge sees it.
          default: null
        group:
          description: Shared by rows that stand or fall together.
          anyOf:
          - type: string
            maxLength: 512
            minLength: 1
          - type: integer
          - type: 'null'
          default: null
        sampling:
          description: '`targeted` where this row was chosen for labelling on purpose.'
          enum:
          - random
          - targeted
          default: random
        id:
          description: Names a stored label. An upload's is passed over.
          anyOf:
          - type: string
          - type: 'null'
          default: null
        count:
          description: How often a random sample held this item.
          type: integer
          minimum: 1
          maximum: 1000000000
          default: 1
        source:
          description: 'A model''s label is stored as `targeted`: it trains and never certifies.'
          enum:
          - human
          - model
          default: human
        reviewer:
          description: The person or model who gave it.
          anyOf:
          - type: string
            maxLength: 512
            minLength: 1
          - type: 'null'
          default: null
        note:
          description: No judge sees it.
          anyOf:
          - type: string
            maxLength: 10000
          - type: 'null'
          default: null
        blind_label:
          description: What it said when the panel's verdict was shown. This one certifies.
          default: null
      required:
      - candidates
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
    LeadModel:
      title: LeadModel
      description: 'For the early stop: how the lead''s parts go together. The item''s own is the first.'
      type: object
      properties:
        order:
          description: Of asking, and of the other parts.
          type: array
          items:
            type: string
        mean:
          type: array
          items:
            type: number
            minimum: -1000000000000.0
            maximum: 1000000000000.0
        covariance:
          type: array
          items:
            type: array
            items:
              type: number
              minimum: -1000000000000.0
              maximum: 1000000000000.0
        tie_mean:
          type: array
          items:
            type: number
            minimum: -1000000000000.0
            maximum: 1000000000000.0
      required:
      - order
      - mean
      - covariance
      - tie_mean
      additionalProperties: false
    Look:
      title: Look
      description: What a fit at a planned label count found of `target_error`.
      type: object
      properties:
        number:
          type: integer
          minimum: 1
        labels:
          description: The random ones.
          type: integer
          minimum: 0
        decided:
          description: 0 where the target is not certified.
          type: number
          minimum: 0
          maximum: 1
        decided_by_last_look:
          description: An estimate.
          type: number
          minimum: 0
          maximum: 1
        more_labels:
          description: 'An estimate: 0 if certified, null if none would do.'
          anyOf:
          - type: integer
            minimum: 0
          - type: 'null'
        lowest_error:
          anyOf:
          - type: number
            minimum: 0
            maximum: 1
          - type: 'null'
        at_chance:
          description: Whether the judges do little better than that.
          type: boolean
      required:
      - number
      - labels
      - decided
      - decided_by_last_look
      - more_labels
      - lowest_error
      - at_chance
      additionalProperties: false
    Note:
      title: Note
      description: Something to know before quoting a figure.
      type: object
      properties:
        code:
          description: 'Stable: branch on this, not on `detail`.'
          enum:
          - different_judges
          - disconnected_authors
          - duplicates
          - error_rates_assumed
          - few_groups
          - few_labels
          - inconsistent_counts
          - judge_error_ignored
          - labels_look_chosen
          - labels_uneven
          - learnt_labels
          - mixed_judges
          - mixed_tasks
          - style_not_identifiable
          - targeted_labels
          - too_many_authors
          - too_many_criteria
          - undecided_rows
          - unknown_key
          - unmatched_criteria
          - unmatched_rows
          - weak_judge
        detail:
          type: string
      required:
      - code
      - detail
    Offer:
      title: Offer
      description: What a request with this `max_error` can expect.
      type: object
      properties:
        max_error:
          type: number
          minimum: 0
          maximum: 1
        decided:
          description: 0 where it cannot be certified.
          type: number
          minimum: 0
          maximum: 1
        more_labels:
          description: 'An estimate: 0 if certified, null if none would do.'
          anyOf:
          - type: integer
            minimum: 0
          - type: 'null'
        calls_per_item:
          type: number
          minimum: 0
          maximum: 1000000000000.0
        cost_per_verdict_usd:
          anyOf:
          - type: number
            minimum: 0
            maximum: 1000000000000.0
          - type: 'null'
        asked:
          description: Each judge's share of the items.
          type: object
          additionalProperties:
            type: number
            minimum: 0
            maximum: 1
          default: {}
        false_pass:
          description: 'For `check`: the share of bad outputs that then pass.'
          anyOf:
          - type: number
            minimum: 0
            maximum: 1
          - type: 'null'
          default: null
      required:
      - max_error
      - decided
      - more_labels
      - calls_per_item
      - cost_per_verdict_usd
      additionalProperties: false
    Outage:
      title: Outage
      description: A seating's early stop, replayed with judges down who are missed only as their turn
        comes.
      type: object
      properties:
        absent:
          type: array
          items:
            type: string
        ladder:
          description: At the seating's own thresholds.
          type: array
          items:
            $ref: '#/components/schemas/Rung'
      required:
      - absent
      - ladder
      additionalProperties: false
    PairCounts:
      title: PairCounts
      type: object
      properties:
        pairs:
          description: '`custom_id`s that stand once in each batch.'
          type: integer
        better:
          description: Pairs whose verdict is higher than the baseline's.
          type: integer
        worse:
          type: integer
        same:
          type: integer
        undecided:
          description: Pairs in which either row has no verdict.
          type: integer
        unmatched:
          description: Rows of this batch that have no partner.
          type: integer
        unmatched_baseline:
          type: integer
      required:
      - pairs
      - better
      - worse
      - same
      - undecided
      - unmatched
      - unmatched_baseline
    PairFinding:
      title: PairFinding
      description: What a `compare` of two of the ranked candidates found.
      type: object
      properties:
        verdict:
          anyOf:
          - type: string
          - type: number
          - type: array
            items:
              anyOf:
              - type: integer
              - type: number
          - type: 'null'
        confidence:
          type: number
        abstention:
          anyOf:
          - $ref: '#/components/schemas/Abstention'
          - type: 'null'
        pair:
          description: The indexes of `a` and `b`.
          type: array
          minItems: 2
          maxItems: 2
          prefixItems:
          - type: integer
          - type: integer
          items: false
      required:
      - verdict
      - confidence
      - abstention
      - pair
    PairedFigures:
      title: PairedFigures
      description: How the whole, or one criterion, differs from the baseline.
      type: object
      properties:
        kind:
          description: '`win_rate` is that of `a`; a tie counts half.'
          enum:
          - mean_score
          - pass_rate
          - win_rate
        scale:
          description: The worst and the best value; 0 and 1 for rates.
          type: array
          minItems: 2
          maxItems: 2
          prefixItems:
          - type: number
          - type: number
          items: false
        counts:
          $ref: '#/components/schemas/PairCounts'
        rate:
          description: This batch's, over the decided pairs.
          anyOf:
          - type: number
          - type: 'null'
        baseline_rate:
          description: The baseline's, over the same.
          anyOf:
          - type: number
          - type: 'null'
        difference:
          description: '`rate` minus `baseline_rate`.'
          anyOf:
          - type: number
          - type: 'null'
        interval:
          anyOf:
          - type: array
            minItems: 2
            maxItems: 2
            prefixItems:
            - type: number
            - type: number
            items: false
          - type: 'null'
        bounds:
          description: The range that undecided pairs leave open.
          type: array
          minItems: 2
          maxItems: 2
          prefixItems:
          - type: number
          - type: number
          items: false
        bounds_with_unmatched:
          description: The same, if unmatched rows had partners too.
          type: array
          minItems: 2
          maxItems: 2
          prefixItems:
          - type: number
          - type: number
          items: false
        regression:
          $ref: '#/components/schemas/Regression'
        worse:
          description: 'Rows that fell or now abstain: up to 1,000, the largest fall first.'
          type: array
          items:
            $ref: '#/components/schemas/ChangedRow'
        better:
          description: The same for rows that rose.
          type: array
          items:
            $ref: '#/components/schemas/ChangedRow'
      required:
      - kind
      - scale
      - counts
      - rate
      - baseline_rate
      - difference
      - interval
      - bounds
      - bounds_with_unmatched
      - regression
      - worse
      - better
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
          - addresses_judge
          - calibration_drifted
          - calibration_provisional
          - calibration_stale
          - calibration_unfitted
          - conflicted_judges
          - empty_candidate
          - judge_gone
          - messages_left_out
          - near_pass_mark
          - self_preference_uncorrected
          - short_handed
          - single_family
          - thinking_left_out
          - tied_places
          - unbalanced_examples
          - unknown_family
          - unlike_labels
        detail:
          type: string
      required:
      - code
      - detail
    PassOffer:
      title: PassOffer
      description: What a request with this `max_false_pass` can expect.
      type: object
      properties:
        max_false_pass:
          type: number
          minimum: 0
          maximum: 1
        good_passed:
          description: Of the good outputs. Null where it cannot be certified.
          anyOf:
          - type: number
            minimum: 0
            maximum: 1
          - type: 'null'
        more_labels:
          description: 'An estimate: 0 if certified, null if none would do.'
          anyOf:
          - type: integer
            minimum: 0
          - type: 'null'
      required:
      - max_false_pass
      - good_passed
      - more_labels
      additionalProperties: false
    PassTest:
      title: PassTest
      description: What passing at or above one confidence did to the held-out labels of a `check`.
      type: object
      properties:
        false_pass:
          description: Of the labels that are `fail`.
          type: number
          minimum: 0
          maximum: 1
        good_passed:
          description: Of the labels that are `pass`.
          type: number
          minimum: 0
          maximum: 1
        fail_labels:
          description: Over the design effect.
          type: number
          minimum: 0
          maximum: 1000000000000.0
        bound:
          description: The exact binomial upper bound on `false_pass`.
          type: number
          minimum: 0
          maximum: 1
        shared_bound:
          description: That bound, at half the risk.
          type: number
          minimum: 0
          maximum: 1
        shared_error_bound:
          description: The error's, at the other half.
          type: number
          minimum: 0
          maximum: 1
      required:
      - false_pass
      - good_passed
      - fail_labels
      - bound
      - shared_bound
      - shared_error_bound
      additionalProperties: false
    Performance:
      title: Performance
      description: Agreement with the held-out labels. A figure is null where it cannot be measured.
      type: object
      properties:
        n:
          description: The labels on which there was a vote.
          type: integer
          minimum: 0
        accuracy:
          description: A deadlock counts half; a score, if within `tolerance`.
          anyOf:
          - type: number
            minimum: 0
            maximum: 1
          - type: 'null'
          default: null
        kappa:
          description: Cohen's; quadratic for scores.
          anyOf:
          - type: number
            minimum: -1000000000000.0
            maximum: 1000000000000.0
          - type: 'null'
          default: null
        kendall_tau:
          description: τ-b.
          anyOf:
          - type: number
            minimum: -1000000000000.0
            maximum: 1000000000000.0
          - type: 'null'
          default: null
        tpr:
          anyOf:
          - type: number
            minimum: 0
            maximum: 1
          - type: 'null'
          default: null
        tnr:
          anyOf:
          - type: number
            minimum: 0
            maximum: 1
          - type: 'null'
          default: null
        rmse:
          anyOf:
          - type: number
            minimum: 0
            maximum: 1000000000000.0
          - type: 'null'
          default: null
        vote_shares:
          description: By verdict; for scores, by fifth of the scale from 1.
          type: object
          additionalProperties:
            type: number
            minimum: 0
            maximum: 1
          default: {}
        abstention_rate:
          description: 'For the fitted panel: at the default `min_confidence`.'
          anyOf:
          - type: number
            minimum: 0
            maximum: 1
          - type: 'null'
          default: null
      required:
      - n
      additionalProperties: false
    PoolOption:
      title: PoolOption
      description: A set of judges that the fit tried for `target_error`. Only the chosen one is certified.
      type: object
      properties:
        judges:
          type: array
          items:
            type: string
        chosen:
          type: boolean
        decided:
          description: As its own confidences predict.
          type: number
          minimum: 0
          maximum: 1
        calls_per_item:
          type: number
          minimum: 0
          maximum: 1000000000000.0
        cost_per_item_usd:
          anyOf:
          - type: number
            minimum: 0
            maximum: 1000000000000.0
          - type: 'null'
        rounds:
          description: Of calls, one after another, on average.
          type: number
          minimum: 0
          maximum: 1000000000000.0
        seconds:
          description: Those rounds, at each judge's p95. Null where unknown.
          anyOf:
          - type: number
            minimum: 0
            maximum: 1000000000000.0
          - type: 'null'
      required:
      - judges
      - chosen
      - decided
      - calls_per_item
      - cost_per_item_usd
      - rounds
      - seconds
      additionalProperties: false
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
        causes:
          description: 'Where a batch is refused for its rows: up to 50.'
          anyOf:
          - type: array
            items:
              $ref: '#/components/schemas/RowCause'
          - type: 'null'
          default: null
        columns:
          description: 'Where a file is refused: its first 100, to choose from.'
          anyOf:
          - type: array
            items:
              type: string
          - type: 'null'
          default: null
        evaluation_id:
          description: Under which history has this failure, where it is kept.
          anyOf:
          - type: string
          - type: 'null'
          default: null
      required:
      - type
      - title
      - status
      - detail
      - code
      - retryable
    PromptfooContext:
      title: PromptfooContext
      type: object
      properties:
        prompt:
          description: Shown to the judges as the `input`.
          anyOf:
          - type: string
          - type: 'null'
          default: null
        vars:
          description: No judge sees one unless the query names it.
          type: object
          default: {}
      required: []
    PromptfooGrade:
      title: PromptfooGrade
      description: promptfoo knows only pass and fail, so an abstention does not pass, and `reason` says
        so.
      type: object
      properties:
        pass:
          type: boolean
        score:
          description: 1 for a pass, else 0.
          type: number
        reason:
          description: The outcome, and each judge's justification.
          type: string
        status:
          enum:
          - abstained
          - decided
        evaluation_id:
          type: string
      required:
      - pass
      - score
      - reason
      - status
      - evaluation_id
    PromptfooRequest:
      title: PromptfooRequest
      description: This form is promptfoo's, so fields that it may add are ignored.
      type: object
      properties:
        output:
          description: Text, chat messages or any JSON value.
        context:
          $ref: '#/components/schemas/PromptfooContext'
          default:
            prompt: null
            vars: {}
      required:
      - output
    QueuedEvaluation:
      title: QueuedEvaluation
      description: 'The reply under `Prefer: respond-async`. The result arrives under this `id`.'
      type: object
      properties:
        id:
          type: string
        created_at:
          type: string
        state:
          enum:
          - queued
          default: queued
      required:
      - id
      - created_at
    Rate:
      title: Rate
      description: A pass rate, win rate or mean score, over the rows of one task and scale.
      type: object
      properties:
        kind:
          description: '`win_rate` is that of `a`; a tie counts half.'
          enum:
          - mean_score
          - pass_rate
          - win_rate
        scale:
          description: The worst and the best value; 0 and 1 for rates.
          type: array
          minItems: 2
          maxItems: 2
          prefixItems:
          - type: number
          - type: number
          items: false
        counts:
          description: Malformed rows count as failed in every rate.
          $ref: '#/components/schemas/Counts'
        raw:
          description: The mean verdict of the decided rows.
          anyOf:
          - type: number
          - type: 'null'
        bounds:
          description: The range that the other rows leave open.
          type: array
          minItems: 2
          maxItems: 2
          prefixItems:
          - type: number
          - type: number
          items: false
        corrected:
          description: What labelling every row would give. Null without random labels.
          anyOf:
          - type: number
          - type: 'null'
        interval:
          description: Around `corrected`, or else around `raw`.
          anyOf:
          - type: array
            minItems: 2
            maxItems: 2
            prefixItems:
            - type: number
            - type: number
            items: false
          - type: 'null'
        method:
          description: '`wilson` ignores judge error; `labels` uses the labels alone.'
          anyOf:
          - enum:
            - labels
            - ppi++
            - wilson
          - type: 'null'
        effective_rows:
          description: How many independent rows the interval is worth.
          anyOf:
          - type: number
          - type: 'null'
        labels:
          $ref: '#/components/schemas/LabelCounts'
        gate:
          $ref: '#/components/schemas/Gate'
        notes:
          type: array
          items:
            $ref: '#/components/schemas/Note'
      required:
      - kind
      - scale
      - counts
      - raw
      - bounds
      - corrected
      - interval
      - method
      - effective_rows
      - labels
      - gate
      - notes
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
    RecordedWithdrawal:
      title: RecordedWithdrawal
      description: It holds against every version, stored or not, except those in `answered_by`.
      type: object
      properties:
        id:
          type: string
          pattern: ^[0-9a-f]{1,64}$
        alarm:
          $ref: '#/components/schemas/Alarm'
        version:
          description: The one under which it was raised.
          type: integer
        first_labels:
          description: The ids of the first labels after the errors began to rise.
          type: array
          items:
            type: string
          default: []
        answered_by:
          description: The digests of the later fits that were tested against it.
          type: array
          items:
            type: string
            pattern: ^[0-9a-f]{1,64}$
          default: []
      required:
      - id
      - alarm
      - version
      additionalProperties: false
    Refit:
      title: Refit
      description: The latest automatic refit that did not replace this version.
      type: object
      properties:
        at:
          type: string
        detail:
          type: string
      required:
      - at
      - detail
    RefusedLabel:
      title: RefusedLabel
      type: object
      properties:
        line:
          type: integer
        error:
          $ref: '#/components/schemas/Problem'
      required:
      - line
      - error
    Regression:
      title: Regression
      description: Whether the rows got worse beyond chance. An abstention counts as the worst verdict.
      type: object
      properties:
        state:
          description: '`failed` if they did. `undecided` if `unjudged` pairs could decide it.'
          enum:
          - failed
          - passed
          - undecided
        worse:
          description: Pairs that fell, also by abstaining.
          type: integer
        better:
          description: Pairs that rose, also from an abstention.
          type: integer
        now_abstaining:
          description: Those of `worse` that fell by abstaining.
          type: integer
        unjudged:
          description: Pairs with a failed or pending row.
          type: integer
        change:
          description: The mean, if `unjudged` pairs go the worst way, and the best.
          type: array
          minItems: 2
          maxItems: 2
          prefixItems:
          - type: number
          - type: number
          items: false
        p_value:
          description: One-sided, for the same two cases.
          type: array
          minItems: 2
          maxItems: 2
          prefixItems:
          - type: number
          - type: number
          items: false
        level:
          description: 'Fails at this `p_value` or less: 1 - `confidence`, shared by all tests.'
          type: number
      required:
      - state
      - worse
      - better
      - now_abstaining
      - unjudged
      - change
      - p_value
      - level
    Report:
      title: Report
      description: What a batch shows so far.
      type: object
      properties:
        counts:
          $ref: '#/components/schemas/Counts'
        confidence:
          description: The level of every interval.
          type: number
        rate:
          description: Null unless there is one task and scale.
          anyOf:
          - $ref: '#/components/schemas/Rate'
          - type: 'null'
        rates:
          description: For the 20 commonest tasks and scales.
          type: array
          items:
            $ref: '#/components/schemas/Rate'
        criteria:
          description: For each checklist entry, by its name. Labels do not correct these.
          type: object
          additionalProperties:
            $ref: '#/components/schemas/Rate'
          default: {}
        distributions:
          type: array
          items:
            $ref: '#/components/schemas/Distribution'
          default: []
        comparisons:
          description: Null without `compare` rows.
          anyOf:
          - $ref: '#/components/schemas/Comparisons'
          - type: 'null'
        breakdown:
          description: Null without `by`.
          anyOf:
          - $ref: '#/components/schemas/Breakdown'
          - type: 'null'
        agreement:
          type: array
          items:
            $ref: '#/components/schemas/Agreement'
        duplicates:
          $ref: '#/components/schemas/Duplicates'
        abstentions:
          description: Abstained rows by reason.
          type: object
          additionalProperties:
            type: integer
        errors:
          description: Failed rows by error code.
          type: object
          additionalProperties:
            type: integer
        warnings:
          description: Judged rows by warning code.
          type: object
          additionalProperties:
            type: integer
        usage:
          description: What all rows spent, failed ones included.
          $ref: '#/components/schemas/Usage'
        notes:
          description: On the whole batch; a rate has its own.
          type: array
          items:
            $ref: '#/components/schemas/Note'
      required:
      - counts
      - confidence
      - rate
      - rates
      - comparisons
      - breakdown
      - agreement
      - duplicates
      - abstentions
      - errors
      - warnings
      - usage
      - notes
    RestoreReceipt:
      title: RestoreReceipt
      type: object
      properties:
        calibrations:
          type: array
          items:
            $ref: '#/components/schemas/RestoredCalibration'
      required:
      - calibrations
    RestoredCalibration:
      title: RestoredCalibration
      type: object
      properties:
        name:
          type: string
        labels_added:
          type: integer
        labels_updated:
          description: Where the backup's label was the later.
          type: integer
        versions_added:
          type: integer
        renumbered:
          description: The versions whose numbers were taken, and their new ones.
          type: object
          additionalProperties:
            type: integer
        version:
          description: The active one.
          anyOf:
          - type: integer
          - type: 'null'
        withdrawn:
          description: Whether its guarantee is.
          type: boolean
      required:
      - name
      - labels_added
      - labels_updated
      - versions_added
      - renumbered
      - version
      - withdrawn
    ReviewAnswer:
      title: ReviewAnswer
      type: object
      properties:
        label:
          description: In the verdict's form.
          anyOf:
          - type: string
          - type: number
        group:
          anyOf:
          - type: string
            maxLength: 512
            minLength: 1
          - type: 'null'
          default: null
        reviewer:
          description: Who answers.
          anyOf:
          - type: string
            maxLength: 512
            minLength: 1
          - type: 'null'
          default: null
        note:
          description: Kept with the label.
          anyOf:
          - type: string
            maxLength: 10000
          - type: 'null'
          default: null
        reveal:
          description: False keeps the panel's verdict back, so a correction certifies.
          type: boolean
          default: true
      required:
      - label
      additionalProperties: false
    ReviewItem:
      title: ReviewItem
      description: Nothing here tells the panel's verdict, or who wrote the item.
      type: object
      properties:
        id:
          type: string
        request:
          description: With the calibration's scope filled in; without authors or `metadata`.
          $ref: '#/components/schemas/EvaluationRequest'
        choices:
          description: 'The labels to choose from. Null for `score`: give a number on `scale`.'
          anyOf:
          - type: array
            items:
              type: string
          - type: 'null'
        queued_at:
          type: string
        counts:
          description: Whether its answer will certify, if the page is answered in order.
          type: boolean
        uncounted:
          description: 'Why not: it was `chosen` on purpose, too many before it were `passed_over`, or
            it has a label and is part of the `overlap` between people.'
          anyOf:
          - enum:
            - chosen
            - overlap
            - passed_over
          - type: 'null'
        skipped:
          type: boolean
      required:
      - id
      - request
      - choices
      - queued_at
      - counts
      - uncounted
      - skipped
    ReviewQueue:
      title: ReviewQueue
      type: object
      properties:
        enabled:
          description: Whether live traffic feeds the queue.
          type: boolean
        waiting:
          description: All that wait, not only those in `items`.
          type: integer
        skipped:
          description: Of those that wait.
          type: integer
        representative:
          description: False while so much of the random sample has been skipped or discarded that answers
            are marked `targeted`.
          type: boolean
        skips_left:
          description: How many more may be skipped or discarded before that happens.
          type: integer
        agreement:
          anyOf:
          - $ref: '#/components/schemas/ReviewerAgreement'
          - type: 'null'
        judging:
          anyOf:
          - $ref: '#/components/schemas/Judging'
          - type: 'null'
        items:
          description: In the order in which to answer them.
          type: array
          items:
            $ref: '#/components/schemas/ReviewItem'
      required:
      - enabled
      - waiting
      - skipped
      - representative
      - skips_left
      - agreement
      - judging
      - items
    ReviewReceipt:
      title: ReviewReceipt
      description: Each row is counted under one of `added`, `known`, `left_out` and `malformed`.
      type: object
      properties:
        waiting:
          description: How many items the queue now has.
          type: integer
        added:
          type: integer
        known:
          description: They wait already, have a label, or repeat a row.
          type: integer
        left_out:
          description: Not drawn, of more than `size`.
          type: integer
        malformed:
          type: integer
        errors:
          description: The first 20 malformed rows.
          type: array
          items:
            $ref: '#/components/schemas/RefusedLabel'
        ignored_labels:
          description: Rows whose `label` was passed over.
          type: integer
        reading:
          description: Only in the reply to an upload that was a file.
          anyOf:
          - $ref: '#/components/schemas/FileReading'
          - type: 'null'
          default: null
      required:
      - waiting
      - added
      - known
      - left_out
      - malformed
      - errors
      - ignored_labels
    Reviewed:
      title: Reviewed
      description: The label that an answer became, and what the panel had said.
      type: object
      properties:
        id:
          type: string
        label:
          anyOf:
          - type: string
          - type: number
        sampling:
          description: Only `random` labels certify.
          enum:
          - random
          - targeted
        agrees:
          description: Whether the verdict, or else the leaning, was right. Null with neither.
          anyOf:
          - type: boolean
          - type: 'null'
        evaluation:
          description: Null if a supplied item is not yet judged, or the verdict is kept back.
          anyOf:
          - $ref: '#/components/schemas/Evaluation'
          - type: 'null'
      required:
      - id
      - label
      - sampling
      - agrees
      - evaluation
    ReviewerAgreement:
      title: ReviewerAgreement
      description: How often a second person gave the first one's answer. No judge can be shown to beat
        it.
      type: object
      properties:
        items:
          type: integer
        agreed:
          type: integer
      required:
      - items
      - agreed
    RiseSoFar:
      title: RiseSoFar
      description: A rise in the panel's errors that has not yet raised an alarm.
      type: object
      properties:
        level:
          description: 'The CUSUM: 0 is calm, and 1 is an alarm.'
          type: number
          minimum: 0
          maximum: 1
        error:
          type: number
          minimum: 0
          maximum: 1
        labels:
          type: integer
          minimum: 1
          maximum: 1000000000
      required:
      - level
      - error
      - labels
      additionalProperties: false
    RowCause:
      title: RowCause
      description: A mistake that one or more rows of an upload have.
      type: object
      properties:
        line:
          description: The first line that has it, from 1.
          type: integer
        rows:
          type: integer
        code:
          type: string
        detail:
          type: string
        field:
          anyOf:
          - type: string
          - type: 'null'
          default: null
      required:
      - line
      - rows
      - code
      - detail
    Rubric:
      title: Rubric
      type: object
      properties:
        criteria:
          description: What to judge by.
          type: string
          minLength: 1
        levels:
          description: Worst first. For `score`, spread evenly over the scale.
          type: array
          items:
            type: string
            minLength: 1
          maxItems: 11
          default: []
        passes:
          description: 'For `check`: what a pass takes.'
          anyOf:
          - type: string
            minLength: 1
          - type: 'null'
          default: null
        needs:
          description: Fields that a request must have.
          type: array
          items:
            enum:
            - context
            - input
            - persona
            - reference
          default: []
        name:
          type: string
        version:
          description: Ask for `name@version` to keep to this wording.
          type: integer
        built_in:
          type: boolean
      required:
      - criteria
      - name
      - version
      - built_in
    RubricList:
      title: RubricList
      type: object
      properties:
        rubrics:
          type: array
          items:
            $ref: '#/components/schemas/Rubric'
      required:
      - rubrics
    Rule:
      title: Rule
      description: A test that code decides, before any judge is asked and at no cost.
      type: object
      properties:
        kind:
          enum:
          - contains
          - equals
          - given
          - json
          - regex
          - tool_called
        value:
          description: The text, the RE2 pattern or the tool's name. For `given`, the result.
          anyOf:
          - type: string
          - type: boolean
          - type: 'null'
          default: null
        value_from:
          description: Take the value from `reference` or `metadata.KEY`, row by row.
          anyOf:
          - type: string
            maxLength: 512
            pattern: ^(reference|metadata\..+)$
          - type: 'null'
          default: null
        schema:
          description: 'For `json`: a JSON Schema that it must fit.'
          anyOf:
          - type: object
          - type: 'null'
          default: null
        negate:
          description: Pass where the test does not hold.
          type: boolean
          default: false
      required:
      - kind
      additionalProperties: false
    Rung:
      title: Rung
      description: What deciding at or above one confidence did to the held-out labels.
      type: object
      properties:
        threshold:
          type: number
          minimum: 0
          maximum: 1
        decided:
          type: number
          minimum: 0
          maximum: 1
        error:
          type: number
          minimum: 0
          maximum: 1
        predicted_error:
          type: number
          minimum: 0
          maximum: 1
        bound:
          description: The exact binomial upper bound on the error.
          type: number
          minimum: 0
          maximum: 1
        effective_labels:
          description: Those decided, over the design effect.
          type: number
          minimum: 0
          maximum: 1000000000000.0
        passes:
          anyOf:
          - $ref: '#/components/schemas/PassTest'
          - type: 'null'
          default: null
      required:
      - threshold
      - decided
      - error
      - predicted_error
      - bound
      - effective_labels
      additionalProperties: false
    Sample:
      title: Sample
      type: object
      properties:
        ids:
          description: In the random order in which to label them.
          type: array
          items:
            type: string
        population:
          description: How many there were to draw from.
          type: integer
        until:
          description: Its labels speak for no request from then on.
          type: string
        queued:
          description: How many of them wait for review. The rest can be labelled by id.
          type: integer
      required:
      - ids
      - population
      - until
      - queued
    SampleRequest:
      title: SampleRequest
      description: Which judged requests to draw from. `since` and `until` are widened to whole hours.
      type: object
      properties:
        monitor:
          type: string
          maxLength: 128
          minLength: 1
          pattern: ^[^\x00-\x1f]+$
        size:
          type: integer
          minimum: 1
          maximum: 1000
          default: 100
        since:
          description: 'From this date or time on: ISO 8601, in UTC by default.'
          anyOf:
          - type: string
          - type: 'null'
          default: null
        until:
          description: Before this date or time.
          anyOf:
          - type: string
          - type: 'null'
          default: null
        calibration:
          description: Send the items to this calibration's review queue.
          anyOf:
          - type: string
            maxLength: 512
            minLength: 1
          - type: 'null'
          default: null
      required:
      - monitor
      additionalProperties: false
    Scope:
      title: Scope
      description: What a calibration is for, and how it is to be fitted.
      type: object
      properties:
        task:
          enum:
          - check
          - classify
          - compare
          - rank
          - score
        panel:
          type: string
          maxLength: 512
          minLength: 1
          default: default
        criteria:
          anyOf:
          - type: string
          - type: 'null'
          default: null
        rubric:
          anyOf:
          - type: string
            maxLength: 512
            minLength: 1
          - type: 'null'
          default: null
        labels:
          anyOf:
          - type: array
            items:
              type: string
              maxLength: 512
              minLength: 1
            maxItems: 100
            minItems: 2
          - type: 'null'
          default: null
        scale:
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
          anyOf:
          - type: number
            minimum: 0
            maximum: 1000000000000.0
          - type: 'null'
          default: null
        cascade:
          description: Stop asking once the other judges could not change the outcome.
          type: boolean
          default: false
        method:
          description: '`split` is exact. `cross_fit` uses labels better, but is approximate.'
          enum:
          - cross_fit
          - split
          default: cross_fit
        seating:
          description: Whether the fit picks the judges who sit, or they rotate over items. With `escalating`,
            two rotate, and the rest of the pool is asked where they are not enough.
          enum:
          - chosen
          - escalating
          - rotating
          default: chosen
        early_stop:
          description: Ask the pool's judges in turn, until the others' votes are foreseeable.
          type: boolean
          default: false
        ties:
          description: For `compare`. With `either`, only the opposite side is an error.
          enum:
          - either
          - strict
          default: strict
        target_error:
          description: Fit at planned label counts until this `max_error` is certified, and keep only
            the judges who are worth their price.
          anyOf:
          - type: number
            minimum: 0.001
            maximum: 0.5
          - type: 'null'
          default: null
      required:
      - task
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
        interval:
          description: 'For a calibrated `score`: it holds the label for 90% of such items.'
          anyOf:
          - type: array
            minItems: 2
            maxItems: 2
            prefixItems:
            - type: number
            - type: number
            items: false
          - type: 'null'
          default: null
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
    SelfPreference:
      title: SelfPreference
      description: What a judge adds for its own kind at equal labels, as a share of the scale.
      type: object
      properties:
        own:
          description: 'Gamma: for its own outputs.'
          anyOf:
          - $ref: '#/components/schemas/Bias'
          - type: 'null'
        family:
          description: For the rest of its family's.
          anyOf:
          - $ref: '#/components/schemas/Bias'
          - type: 'null'
        unrelated:
          description: What unrelated judges add for this judge's outputs.
          anyOf:
          - $ref: '#/components/schemas/Bias'
          - type: 'null'
      required:
      - own
      - family
      - unrelated
      additionalProperties: false
    Slice:
      title: Slice
      description: The rows that share one value of each metadata key.
      type: object
      properties:
        value:
          description: As text; several have ` / ` between. Null for rows with none.
          anyOf:
          - type: string
          - type: 'null'
        counts:
          $ref: '#/components/schemas/Counts'
        rate:
          description: Null unless there is one task and scale.
          anyOf:
          - $ref: '#/components/schemas/Rate'
          - type: 'null'
        values:
          description: One for each of `keys`.
          type: array
          items:
            anyOf:
            - type: string
            - type: 'null'
          default: []
      required:
      - value
      - counts
      - rate
    SourcePassage:
      title: SourcePassage
      description: A passage of the context, with the caller's own id for it.
      type: object
      properties:
        text:
          type: string
        id:
          description: Returned with the evidence for `claims`. No judge sees it.
          anyOf:
          - type: string
            maxLength: 512
            minLength: 1
          - type: integer
            minimum: -9223372036854775808
            maximum: 9223372036854775807
          - type: 'null'
          default: null
      required:
      - text
      additionalProperties: false
    Span:
      title: Span
      description: 'Standardises a measure, within what the labels showed: no weight is extrapolated.'
      type: object
      properties:
        centre:
          type: number
          minimum: -1000000000000.0
          maximum: 1000000000000.0
        spread:
          type: number
          minimum: 1.0e-15
          maximum: 1000000000000.0
        low:
          type: number
          minimum: -1000000000000.0
          maximum: 1000000000000.0
        high:
          type: number
          minimum: -1000000000000.0
          maximum: 1000000000000.0
      required:
      - centre
      - spread
      - low
      - high
      additionalProperties: false
    Standing:
      title: Standing
      description: One author's place on the leaderboard.
      type: object
      properties:
        author:
          type: string
        component:
          description: 'Ratings compare only within one: authors linked by decided rows.'
          type: integer
        rating:
          description: Bradley-Terry strength in Elo points; a component averages 1000. Null with no decided
            row.
          anyOf:
          - $ref: '#/components/schemas/Estimate'
          - type: 'null'
        win_rate:
          description: Over decided rows; a tie counts half.
          anyOf:
          - type: number
          - type: 'null'
        controlled_win_rate:
          description: Against the same opponents, at equal length and formatting. Null where style cannot
            be told apart from the author.
          anyOf:
          - $ref: '#/components/schemas/Estimate'
          - type: 'null'
        wins:
          type: integer
        ties:
          type: integer
        losses:
          type: integer
        undecided:
          description: Abstained, failed or pending.
          type: integer
      required:
      - author
      - component
      - rating
      - win_rate
      - controlled_win_rate
      - wins
      - ties
      - losses
      - undecided
    StoredEvaluation:
      title: StoredEvaluation
      description: Once it is `done`, it has either `evaluation` or `error`.
      type: object
      properties:
        id:
          type: string
        created_at:
          type: string
        state:
          enum:
          - done
          - queued
        request:
          description: With its calibration's scope and version filled in.
          $ref: '#/components/schemas/EvaluationRequest'
        evaluation:
          anyOf:
          - $ref: '#/components/schemas/Evaluation'
          - type: 'null'
        error:
          anyOf:
          - $ref: '#/components/schemas/Problem'
          - type: 'null'
        label:
          anyOf:
          - $ref: '#/components/schemas/EvaluationLabel'
          - type: 'null'
        batch:
          anyOf:
          - $ref: '#/components/schemas/BatchPlace'
          - type: 'null'
          default: null
      required:
      - id
      - created_at
      - state
      - request
      - evaluation
      - error
      - label
    StoredLabel:
      title: StoredLabel
      type: object
      properties:
        row:
          description: As it is exported.
          $ref: '#/components/schemas/LabelRow'
        history:
          description: Oldest first. The last is the one that stands.
          type: array
          items:
            $ref: '#/components/schemas/LabelRevision'
      required:
      - row
      - history
    TargetProgress:
      title: TargetProgress
      description: How far labelling has come toward `target_error`.
      type: object
      properties:
        target_error:
          type: number
        state:
          description: 'All but `labelling` mean: stop.'
          enum:
          - certified
          - labelling
          - out_of_looks
          - out_of_reach
        labels:
          description: The random ones.
          type: integer
        planned:
          description: The label counts at which it is fitted.
          type: array
          items:
            type: integer
        next_look:
          description: The next of them.
          anyOf:
          - type: integer
          - type: 'null'
        expected_labels:
          description: An estimate of the count needed.
          anyOf:
          - type: integer
          - type: 'null'
        decided:
          description: At the best look. 0 until one certifies.
          type: number
        best_look:
          description: The number of the look to serve.
          anyOf:
          - type: integer
          - type: 'null'
        looks:
          type: array
          items:
            $ref: '#/components/schemas/Look'
        detail:
          type: string
      required:
      - target_error
      - state
      - labels
      - planned
      - next_look
      - expected_labels
      - decided
      - best_look
      - looks
      - detail
    TrainingExample:
      title: TrainingExample
      description: A judge's prompt, and the label as its reply.
      type: object
      properties:
        messages:
          type: array
          items:
            $ref: '#/components/schemas/TrainingMessage'
      required:
      - messages
    TrainingMessage:
      title: TrainingMessage
      type: object
      properties:
        role:
          enum:
          - assistant
          - system
          - user
        content:
          description: With images, `text` and `image_url` parts, as OpenAI takes them.
          anyOf:
          - type: string
          - type: array
            items:
              type: object
      required:
      - role
      - content
    Trend:
      title: Trend
      type: object
      properties:
        rows:
          description: By key. A period with no request has none.
          type: array
          items:
            $ref: '#/components/schemas/TrendRow'
        confidence:
          description: The level of every interval.
          type: number
        notes:
          type: array
          items:
            $ref: '#/components/schemas/Note'
      required:
      - rows
      - confidence
      - notes
    TrendRow:
      title: TrendRow
      type: object
      properties:
        key:
          description: A value for each `by`; null where they have none.
          type: object
          additionalProperties:
            anyOf:
            - type: string
            - type: 'null'
        counts:
          $ref: '#/components/schemas/Counts'
        rate:
          description: Null unless there is one task and scale.
          anyOf:
          - $ref: '#/components/schemas/Rate'
          - type: 'null'
        rates:
          description: For the 20 commonest tasks and scales.
          type: array
          items:
            $ref: '#/components/schemas/Rate'
        verdicts:
          description: Decided ones by verdict, but for scores.
          type: object
          additionalProperties:
            type: integer
        abstentions:
          description: By reason.
          type: object
          additionalProperties:
            type: integer
        errors:
          description: Failed ones by error code.
          type: object
          additionalProperties:
            type: integer
        warnings:
          description: By warning code.
          type: object
          additionalProperties:
            type: integer
        usage:
          $ref: '#/components/schemas/Usage'
        authors:
          description: Best first.
          type: array
          items:
            $ref: '#/components/schemas/AuthorTrend'
        longer_win_rate:
          description: How often the longer text won a `compare`. It may be the better, too.
          anyOf:
          - $ref: '#/components/schemas/Estimate'
          - type: 'null'
        judges:
          type: array
          items:
            $ref: '#/components/schemas/JudgeTrend'
      required:
      - key
      - counts
      - rate
      - rates
      - verdicts
      - abstentions
      - errors
      - warnings
      - usage
      - authors
      - longer_win_rate
      - judges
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
        by_judge:
          description: In the reply to a request that made a call. A sum has none.
          type: object
          additionalProperties:
            $ref: '#/components/schemas/JudgeUsage'
      required: []
    VersionComparison:
      title: VersionComparison
      description: The latest fit's version, beside the one that was active when it was fitted.
      type: object
      properties:
        against:
          type: integer
        before:
          $ref: '#/components/schemas/VersionFigures'
        after:
          $ref: '#/components/schemas/VersionFigures'
        bounds:
          type: array
          items:
            $ref: '#/components/schemas/BoundChange'
      required:
      - against
      - before
      - after
      - bounds
    VersionFigures:
      title: VersionFigures
      type: object
      properties:
        labels:
          type: integer
        accuracy:
          anyOf:
          - type: number
          - type: 'null'
        lowest_error:
          anyOf:
          - type: number
          - type: 'null'
        cost_per_verdict_usd:
          anyOf:
          - type: number
          - type: 'null'
      required:
      - labels
      - accuracy
      - lowest_error
      - cost_per_verdict_usd
    VersionList:
      title: VersionList
      type: object
      properties:
        versions:
          description: Newest first.
          type: array
          items:
            $ref: '#/components/schemas/VersionSummary'
      required:
      - versions
    VersionSummary:
      title: VersionSummary
      type: object
      properties:
        version:
          type: integer
        active:
          type: boolean
        withdrawn:
          description: Whether its guarantee is.
          type: boolean
          default: false
        provisional:
          type: boolean
          default: false
        source:
          enum:
          - fit
          - import
          - mount
        created_at:
          anyOf:
          - type: string
          - type: 'null'
        labels:
          type: integer
        accuracy:
          anyOf:
          - type: number
          - type: 'null'
        lowest_error:
          anyOf:
          - type: number
          - type: 'null'
      required:
      - version
      - active
      - source
      - created_at
      - labels
      - accuracy
      - lowest_error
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
        pair:
          description: 'For `rank`: the candidates `a` and `b`.'
          type: array
          minItems: 2
          maxItems: 2
          prefixItems:
          - type: integer
          - type: integer
          items: false
        criterion:
          description: Its name on the `checklist`.
          type: string
        candidate:
          description: 'For a `score` of several: the index of the one judged.'
          type: integer
        verdict:
          anyOf:
          - type: string
          - type: number
        confidence:
          type: number
          minimum: 0
          maximum: 1
        confidence_source:
          description: '`stated` by the judge, from its `tokens`, or `assumed` by the config.'
          enum:
          - assumed
          - stated
          - tokens
          default: stated
        undecided:
          description: The share of its odds or samples that could not tell, if any.
          type: number
          minimum: 0
          maximum: 1
        justification:
          anyOf:
          - type: string
          - type: 'null'
          default: null
        claims:
          description: 'With `claims`: its vote on each, in their order.'
          type: array
          items:
            $ref: '#/components/schemas/ClaimVote'
      required:
      - outcome
      - judge
      - model
      - verdict
      - confidence
    Weights:
      title: Weights
      type: object
      properties:
        judges:
          type: object
          additionalProperties:
            $ref: '#/components/schemas/JudgeWeights'
        measures:
          description: For length, headings, list items and bold spans.
          type: array
          minItems: 4
          maxItems: 4
          prefixItems:
          - type: number
            minimum: -1000000000000.0
            maximum: 1000000000000.0
          - type: number
            minimum: -1000000000000.0
            maximum: 1000000000000.0
          - type: number
            minimum: -1000000000000.0
            maximum: 1000000000000.0
          - type: number
            minimum: -1000000000000.0
            maximum: 1000000000000.0
          items: false
        intercept:
          type: number
          minimum: -1000000000000.0
          maximum: 1000000000000.0
        tie_intercept:
          description: Null if no label is a tie.
          anyOf:
          - type: number
            minimum: -1000000000000.0
            maximum: 1000000000000.0
          - type: 'null'
          default: null
        nearness:
          description: 'For scores: the log-odds of being within `tolerance`.'
          anyOf:
          - type: array
            minItems: 4
            maxItems: 4
            prefixItems:
            - type: number
              minimum: -1000000000000.0
              maximum: 1000000000000.0
            - type: number
              minimum: -1000000000000.0
              maximum: 1000000000000.0
            - type: number
              minimum: -1000000000000.0
              maximum: 1000000000000.0
            - type: number
              minimum: -1000000000000.0
              maximum: 1000000000000.0
            items: false
          - type: 'null'
          default: null
        priors:
          description: 'For `classify`: each label''s own logit.'
          anyOf:
          - type: object
            additionalProperties:
              type: number
              minimum: -1000000000000.0
              maximum: 1000000000000.0
          - type: 'null'
          default: null
      required:
      - judges
      - measures
      - intercept
      additionalProperties: false
