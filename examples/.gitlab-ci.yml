hookhealth:
  image: $HOOKHEALTH_IMAGE # with hookhealth, git, helm and kustomize
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    GIT_DEPTH: "0"
  script:
    - git fetch --quiet origin "+refs/heads/$CI_MERGE_REQUEST_TARGET_BRANCH_NAME:refs/remotes/origin/$CI_MERGE_REQUEST_TARGET_BRANCH_NAME"
    - hookhealth check --base "origin/$CI_MERGE_REQUEST_TARGET_BRANCH_NAME" --summary hookhealth.md
  artifacts:
    when: always
    expose_as: hookhealth
    paths: [hookhealth.md]
