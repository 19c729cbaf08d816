"""Videos from embeds and Open Graph, merged where a page names one video in several ways."""

import re
from collections.abc import Iterable, Mapping

from msgspec import structs

from sitemap_ssg.model.entry import Video

_YOUTUBE = re.compile(
    r"//(?:(?:www\.|m\.|music\.)?youtube(?:-nocookie)?\.com/"
    r"(?:embed/|v/|shorts/|live/|watch/?\?(?:[^&#/]*&)*?v=)|youtu\.be/)([\w-]+)"
)
_VIMEO = re.compile(
    r"//(?:player\.|www\.)?vimeo\.com/(?:(?:channels|groups|showcase|album)/[\w-]+/)?(?:videos?/)?"
    r"(\d+)(?:/([0-9a-f]{6,}))?"  # The second part is the key to an unlisted video.
)
_VIDEO_FILE = re.compile(r"\.(mp4|m4v|webm|ogv|mov|mkv|m3u8)(\?|$)", re.I)


def embedded_video(url: str, title: str) -> list[Video]:
    """The video in an `<iframe>`, if it is YouTube's or Vimeo's player."""
    title = "" if re.fullmatch(r"(youtube video( player)?|vimeo-player)", title, re.I) else title
    if (match := _YOUTUBE.search(url)) and match[1] != "videoseries":
        return [Video(f"https://i.ytimg.com/vi/{match[1]}/hqdefault.jpg", title, player_loc=url)]
    return [Video(title=title, player_loc=url)] if _VIMEO.search(url) else []


def merge_videos(
    videos: Iterable[Video], meta: Mapping[str, str], page_title: str
) -> tuple[Video, ...]:
    """One record for each video.

    Where mentions disagree the earlier wins, and the page's own image, title and description fill
    what is still missing.
    """
    merged: list[Video] = []
    positions: dict[str, int] = {}
    for video in map(_with_player, (*videos, *_open_graph(meta))):
        keys = [_identity(url) for url in (video.content_loc, video.player_loc) if url]
        position = next((positions[key] for key in keys if key in positions), len(merged))
        positions |= dict.fromkeys(keys, position)
        if position == len(merged):
            merged.append(video)
        else:
            merged[position] = _filled(merged[position], video)
    page = Video(
        meta.get("og:image", ""),
        meta.get("og:title") or page_title,
        meta.get("description") or meta.get("og:description", ""),
    )
    return tuple(_filled(video, page).shortened() for video in merged)


def _open_graph(meta: Mapping[str, str]) -> list[Video]:
    url = meta.get("og:video:secure_url") or meta.get("og:video:url") or meta.get("og:video")
    if not url:
        return []
    if meta.get("og:video:type", "").startswith("video/") or _VIDEO_FILE.search(url):
        return [Video(content_loc=url)]
    return embedded_video(url, "") or [Video(player_loc=url)]


def _with_player(video: Video) -> Video:
    """The video with any YouTube or Vimeo page's address replaced by that of the player."""
    if player := _player(video.content_loc):
        video = structs.replace(video, content_loc="", player_loc=video.player_loc or player)
    return structs.replace(video, player_loc=_player(video.player_loc) or video.player_loc)


def _player(url: str) -> str | None:
    """The player for an address at YouTube or Vimeo. A player's own address stays as it is."""
    if match := _YOUTUBE.search(url):
        return url if "/embed/" in match[0] else f"https://www.youtube.com/embed/{match[1]}"
    if match := _VIMEO.search(url):
        key = f"?h={match[2]}" if match[2] else ""
        return url if "//player." in match[0] else f"https://player.vimeo.com/video/{match[1]}{key}"
    return None


def _identity(url: str) -> str:
    """A key by which to tell that two addresses are one video.

    The page's URL is not known here, so the key leaves out the host and any leading `../`.
    """
    match = _YOUTUBE.search(url) or _VIMEO.search(url)
    return match[1] if match else re.sub(r"^(\w+:)?//[^/]*|^[./]+", "", url).lstrip("/")


def _filled(video: Video, other: Video) -> Video:
    """The video with its empty fields taken from `other`."""
    gaps = {
        name: value
        for name, value in structs.asdict(other).items()
        if getattr(video, name) in (None, "", ())
    }
    return structs.replace(video, **gaps)
