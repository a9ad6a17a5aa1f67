"""A relay as a provider runs one: STARTTLS and a sign-in first. Usage: PORT MAILDIR CERTIFICATE KEY"""

import asyncio
import ssl
import sys
from pathlib import Path
from typing import Any

from aiosmtpd.handlers import Mailbox
from aiosmtpd.smtp import SMTP, AuthResult, Envelope, LoginPassword, Session


class Relay(Mailbox):
    """It refuses `unknown@` for good and `busy@` for now, and is slow to accept a letter to `slow@`.

    While the maildir holds a file named after a command, it answers that command with the file's text.
    """

    def refusal_of(self, command: str) -> str:
        file = Path(self.mail_dir, command)
        return file.read_text() if file.exists() else ""

    async def handle_MAIL(self, _: SMTP, session: Session, envelope: Envelope, address: str, options: list[str]) -> str:
        if refusal := self.refusal_of("MAIL"):
            return refusal
        envelope.mail_from = address
        return "250 OK"

    async def handle_RCPT(self, _: SMTP, session: Session, envelope: Envelope, address: str, options: list[str]) -> str:
        print(f"{session.host_name} to {address}", flush=True)
        refusals = {"unknown": "550 No such user", "busy": "550 5.4.5 Daily quota spent"}
        if refusal := refusals.get(address.split("@")[0], self.refusal_of("RCPT")):
            return refusal
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server: SMTP, session: Session, envelope: Envelope) -> str:
        reply = await super().handle_DATA(server, session, envelope)
        if envelope.rcpt_tos[0].startswith("slow@"):
            await asyncio.sleep(17)
        return self.refusal_of("DATA") or reply


def sign_in(*context: Any) -> AuthResult:
    return AuthResult(success=context[-1] == LoginPassword(b"potluck", b"sesame"), handled=False)


async def serve(port: str, maildir: str, certificate: str, key: str) -> None:
    tls, relay = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER), Relay(maildir)
    tls.load_cert_chain(certificate, key)

    def session() -> SMTP:
        return SMTP(relay, hostname="relay", tls_context=tls, require_starttls=True, auth_required=True, authenticator=sign_in)

    server = await asyncio.get_running_loop().create_server(session, "127.0.0.1", int(port))
    await server.serve_forever()


asyncio.run(serve(*sys.argv[1:]))
