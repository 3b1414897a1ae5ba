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
        '409':
          description: '`unknown_format`'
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
        rest go on. Nothing is judged until the whole upload has arrived. A dry run answers 200.
      security:
      - key: []
      - {}
      parameters:
      - name: dry_run
        in: query
        required: false
        description: Estimate calls and cost; store nothing.
        schema:
          type: boolean
          default: false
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
        '503':
          description: '`overloaded`, `store_unavailable`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/batches/{id}:
    delete:
      operationId: delete_batch
      summary: Stop a batch, and erase its rows, its results and its `Idempotency-Key`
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
      description: Rows that have no result yet are left out.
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
        description: A `metadata` key to break the rate down by.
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
        and the way of fitting may change, and apply from the next fit.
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
        and malformed rows are listed; the rest are stored before the reply. It is safe to repeat.
      security:
      - key: []
      - {}
      parameters:
      - name: name
        in: path
        required: true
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
        '503':
          description: '`overloaded`, `store_unavailable`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/calibrations/{name}/labels/{id}:
    delete:
      operationId: delete_label
      summary: Erase one label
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
      description: Every judge of the panel is asked about every label, except where its ballot is cached.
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
        '202':
          description: Accepted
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
        '503':
          description: '`overloaded`, `store_unavailable`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/calibrations/{name}/versions/{version}/activate:
    post:
      operationId: activate_version
      summary: Roll back, or forward, to a version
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
        '503':
          description: '`overloaded`, `store_unavailable`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/calibrations/{name}/review:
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
        '503':
          description: '`overloaded`, `store_unavailable`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
    post:
      operationId: create_audit
      summary: Audit a panel's judges on these rows, within a budget of calls
      description: One evaluation request on each line, with a `label` where it is known. A dry run answers
        200 with the plan and its cost.
      security:
      - key: []
      - {}
      parameters:
      - name: panel
        in: query
        required: false
        description: 'The panel to audit. Default: the one that the rows name.'
        schema:
          type: string
          maxLength: 512
          minLength: 1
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
        Do not use `not-webhook`, which would turn an abstention into a pass.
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
          description: '`unknown_format`'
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
              type: integer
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
          - drop_judge
          - judge_inverted
          - judge_often_absent
          - judge_overconfident
          - judges_cannot_do_this
          - more_labels
          - one_judge_is_enough
          - self_preference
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
          description: '`compare` takes two candidates, `rank` 3 to 8, and the others one. Required, unless
            a `calibration` supplies it.'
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
          anyOf:
          - type: string
          - type: 'null'
        expires_at:
          description: When its results are deleted.
          anyOf:
          - type: string
          - type: 'null'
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
      description: What a batch would take if every judge answered at the first try. Nothing is stored.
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
          description: Tokens and cost are estimated from text length.
          $ref: '#/components/schemas/Usage'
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
      required:
      - line
      - custom_id
    BatchRow:
      title: BatchRow
      description: 'One line of a batch: an evaluation request, and what reports need to know of it.'
      type: object
      properties:
        task:
          description: '`compare` takes two candidates, `rank` 3 to 8, and the others one. Required, unless
            a `calibration` supplies it.'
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
    Breakdown:
      title: Breakdown
      type: object
      properties:
        key:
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
        prompt:
          description: A digest of what the judges were asked.
          type: string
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
          description: Of all but `name` and `version`. An edited export is refused.
          type: string
          default: ''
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
          description: Whether the fit picks the judges who sit, or they rotate over items.
          enum:
          - chosen
          - rotating
          default: chosen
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
        labels:
          type: integer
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
        labels:
          type: integer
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
          - incomplete_fit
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
      description: One entry of a checklist. It needs `criteria`, a `rubric` or both.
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
      required:
      - name
      additionalProperties: false
    CriterionFinding:
      title: CriterionFinding
      description: What the panel found on one criterion of a checklist.
      type: object
      properties:
        verdict:
          anyOf:
          - type: string
          - type: number
          - type: array
            items:
              type: integer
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
          description: '`pass` or `fail`; a number; `a`, `b` or `tie`; a label; or candidate indexes,
            best first. Null if abstained.'
          anyOf:
          - type: string
          - type: number
          - type: array
            items:
              type: integer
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
          description: On every verdict under `max_error`.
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
        bounds:
          description: 'For a `checklist`: the weighted total that abstentions leave open.'
          type: array
          minItems: 2
          maxItems: 2
          prefixItems:
          - type: number
          - type: number
          items: false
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
          description: '`compare` takes two candidates, `rank` 3 to 8, and the others one. Required, unless
            a `calibration` supplies it.'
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
      - candidates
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
          description: All that the fit was given, each by its `count`.
          type: integer
          minimum: 0
        targeted:
          description: Marked so, or heard unlike the rest.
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
          description: False if it answered too few labels to be weighed.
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
          type: number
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
      required:
      - performance
      - weight
      - seated
      - failure_rate
      - stated_confidence
      - self_preference
      - served_models
      additionalProperties: false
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
          - examples
          - group
          - keep_thinking
          - label
          - sampling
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
    LabelRow:
      title: LabelRow
      description: An evaluation request with its `label`. The calibration supplies omitted scope fields.
      type: object
      properties:
        task:
          description: '`compare` takes two candidates, `rank` 3 to 8, and the others one. Required, unless
            a `calibration` supplies it.'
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
          - mixed_judges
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
      required:
      - max_error
      - decided
      - more_labels
      - calls_per_item
      - cost_per_verdict_usd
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
              type: integer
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
          - calibration_stale
          - conflicted_judges
          - empty_candidate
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
      required:
      - label
      additionalProperties: false
    ReviewItem:
      title: ReviewItem
      description: Nothing here tells what the panel said, why the item was kept, or who wrote it.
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
      required:
      - id
      - request
      - choices
      - queued_at
    ReviewQueue:
      title: ReviewQueue
      type: object
      properties:
        enabled:
          description: Whether the operator has switched review on.
          type: boolean
        waiting:
          description: All that wait, not only those in `items`.
          type: integer
        representative:
          description: False while so much of the random sample has been skipped or discarded that answers
            are marked `targeted`.
          type: boolean
        items:
          description: In the order in which to answer them.
          type: array
          items:
            $ref: '#/components/schemas/ReviewItem'
      required:
      - enabled
      - waiting
      - representative
      - items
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
          $ref: '#/components/schemas/Evaluation'
      required:
      - id
      - label
      - sampling
      - agrees
      - evaluation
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
      required:
      - threshold
      - decided
      - error
      - predicted_error
      - bound
      - effective_labels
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
          description: Whether the fit picks the judges who sit, or they rotate over items.
          enum:
          - chosen
          - rotating
          default: chosen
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
      description: The rows that share one value of a metadata key.
      type: object
      properties:
        value:
          description: As text. Null for rows that have none.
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
      required:
      - value
      - counts
      - rate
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
