-- MariaDB has no index of trigrams. This keeps the two databases' versions in step.
DO 0;
