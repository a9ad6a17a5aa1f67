-- The foreign key has such an index already. This keeps the two databases' versions in step.
DO 0;
