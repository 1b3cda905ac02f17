"""Settings, read from BLINDPAIR_* environment variables."""

from pathlib import Path

from platformdirs import user_data_path
from pydantic import Field, HttpUrl, SecretStr
from pydantic_settings import BaseSettings, SettingsConfigDict


def data_folder() -> Path:
    return user_data_path("blindpair", appauthor=False)


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="BLINDPAIR_", env_ignore_empty=True)

    database_url: str = Field(default_factory=lambda: f"sqlite:///{data_folder() / 'blindpair.db'}")
    admin_token: SecretStr | None = None
    public_url: HttpUrl | None = None
    hold_seconds: float = Field(default=600, gt=0, le=86_400)
    undo_seconds: float = Field(default=10, ge=0, le=60)
