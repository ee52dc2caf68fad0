resource "aws_kms_key" "t" {
  description = "data"
  policy      = data.aws_iam_policy_document.d.json
}
data "aws_iam_policy_document" "d" {
  statement {
    actions   = ["kms:*"]
    resources = [aws_kms_key.t.arn]
  }
}
resource "aws_kms_replica_key" "r" {
  primary_key_arn = aws_kms_key.t.arn
  policy          = aws_kms_key.t.policy
}
