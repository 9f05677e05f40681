"""The dialogue that every markup shows."""

from dataclasses import dataclass

SQL = "SELECT name, price FROM data WHERE city = 'Москва, РФ' AND (qty > 0 OR kind IN ('a=b', 'c'))"
ROWS = [{"name": 'Чайник "Утро" <1 л>', "price": 3200}]


@dataclass
class Call:
    name: str
    printed: str
    arguments: dict
    result: object
    agent: "Export | None" = None


@dataclass
class Export:
    id: str
    bot: str
    items: list

    @property
    def header(self):
        variables = {"type": "private", "username": "m_orlova", "name": "Мария Орлова"}
        dialogue = {"_id": self.id, "channel_name": "jivo", "channel_variables": variables}
        return {
            "dialogue": dialogue | {"fields": {"city": "Тула"}, "source": "Мария Орлова"},
            "user": {"_id": "69aa01", "email": "m@example.com"},
            "bot": {"_id": "69bb02", "name": self.bot, "llm_code": "gpt-4o", "test_llm_code": "mini", "timezone": 3},
        }


STORE = Export(
    "69cc03",
    "Склад",
    [
        ("user", "артикул K-1"),
        Call("count", 'codes=["K-1"], shop=null', {"codes": ["K-1"], "shop": None}, "4"),
        ("agent", "Есть 4 штуки"),
    ],
)
SEARCH = Export(
    "69dd04",
    "Поиск товаров",
    [
        ("user", "чайник, Москва"),
        Call("goods_table", f"sql_query={SQL}", {"sql_query": SQL}, ROWS),
        Call("ask_store", "code=K-1", {"code": "K-1"}, "Есть 4 штуки", STORE),
        ("agent", "Чайник «Утро», 3200 ₽"),
    ],
)
DIALOGUE = Export(
    "69ee05",
    "Магазин «Уют»",
    [
        ("user", "Нужен чайник <до 5000> & побыстрее"),
        Call(
            "find",
            "date=, what=чайник (белый), who=O'Neil",
            {"date": "", "what": "чайник (белый)", "who": "O'Neil"},
            "Чайник «Утро», 3200 ₽",
            SEARCH,
        ),
        Call("slots", "", {}, '<slots day="пт"><slot>16:30</slot></slots>'),
        ("agent", "Есть «Утро».\nКогда привезти?"),
        ("user", "В 16:30"),
        ("user", "И позовите человека"),
        ("operator", "Здравствуйте, это Ольга."),
        ("agent", "Заказ оформлен."),
    ],
)
