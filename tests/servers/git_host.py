"""A repository behind the real `git http-backend`."""

import os
import subprocess
from base64 import b64encode
from email.parser import BytesHeaderParser
from pathlib import Path

from tests.servers.helpdesk import START
from tests.servers.plain_http import PlainHttp, Response

TOKEN = "git-t0ken-of-the-tests"
LOGIN = b64encode(f"x-access-token:{TOKEN}".encode()).decode()


class GitHost:
    def __init__(self, folder: Path):
        self.folder = folder
        self.is_private = False
        self._environment = {"PATH": os.environ["PATH"], "GIT_CONFIG_NOSYSTEM": "1"}
        folder.mkdir(exist_ok=True)
        self.git("init", "--template=", "--initial-branch=trunk")
        self.git("config", "uploadpack.allowFilter", "true")
        self.http = PlainHttp(self._answer)
        self.url = f"{self.http.url}/acme/handbook.git"

    def settings(self):
        return {"git_url": self.http.url, "git_token": TOKEN}

    def git(self, *arguments, input=None, **environment):
        command = ["git", "-c", "user.name=Ada", "-c", "user.email=ada@example.com", *arguments]
        env = self._environment | environment
        done = subprocess.run(command, cwd=self.folder, env=env, input=input, capture_output=True)
        assert done.returncode == 0 or arguments == ("http-backend",), done.stderr
        return done.stdout

    def commit(self, files=(), *options, at=START):
        """A text is written, a path is linked to, and None deletes."""
        for name, content in dict(files).items():
            (path := self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            path.unlink(missing_ok=True)
            if isinstance(content, Path):
                path.symlink_to(content)
            elif content is not None:
                path.write_text(content)
        self.git("add", "--all")
        self.git("commit", "--allow-empty", "-m.", *options, GIT_COMMITTER_DATE=f"{at} +0000")

    def _answer(self, request):
        if self.is_private and request.headers["Authorization"] != f"Basic {LOGIN}":
            return Response(401, headers={"WWW-Authenticate": 'Basic realm="git"'})
        output = self.git(
            "http-backend",
            input=request.body,
            GIT_PROJECT_ROOT=str(self.folder),
            GIT_HTTP_EXPORT_ALL="1",
            GIT_PROTOCOL=request.headers.get("Git-Protocol", ""),
            PATH_INFO=request.path.replace("/acme/handbook.git", "/.git"),
            QUERY_STRING=request.target.partition("?")[2],
            REQUEST_METHOD=request.method,
            CONTENT_TYPE=request.headers.get("Content-Type", ""),
            HTTP_CONTENT_ENCODING=request.headers.get("Content-Encoding", ""),
        )
        head, _, body = output.partition(b"\r\n\r\n")
        headers = dict(BytesHeaderParser().parsebytes(head))
        headers.pop("Content-Length", None)
        return Response(int(headers.pop("Status", "200")[:3]), body, headers)
