#include "trainer/archive/system_names.h"

/* clang-format off */
const char *const system_names[][SYSTEM_KINDS] = {
    /* English */
    {"Inbox",
     "Archive|Archives|Archived|All Mail|[Gmail]|[Google Mail]",
     "Sent|Sent Items|Sent Mail|Sent Messages|Outbox|Unsent Messages|Templates|"
       "Conversation History|Sync Issues",
     "Junk|Junk Email|Junk Mail|Spam|Bulk Mail|Trash|Bin|Deleted|Deleted Items|"
       "Deleted Messages|Draft|Drafts|Postponed",
     "Unread",
     "Opened|Important|Starred|Chat|Snoozed|Scheduled|Muted|Category Personal|Category Social|"
       "Category Promotions|Category Updates|Category Forums|Category Travel|Category Purchases|"
       "Category Bills|Category Finance",
     ""},
    /* Arabic */
    {"الوارد|البريد الوارد|علبة الوارد|صندوق الوارد",
     "الأرشيف|أرشيف|مؤرشفة|تمت الأرشفة|كل البريد|كل رسائل البريد",
     "المرسل|المرسلة|البريد المرسل|العناصر المرسلة|الرسائل المرسلة|تم الإرسال|الصادر|"
       "علبة الصادر|صندوق الصادر",
     "المهملات|سلة المهملات|المحذوفات|سلة المحذوفات|العناصر المحذوفة|المسودات|مسودات|"
       "غير المرغوب|غير هام|الرسائل غير المرغوب فيها|البريد غير الهام|"
       "البريد الإلكتروني غير الهام|الرسائل العشوائية|البريد العشوائي",
     "غير مقروءة|غير المقروءة",
     "مفتوحة|تم فتحها|تم الفتح|مهم|مهمة|الرسائل المهمة|المميزة بنجمة|مميزة بنجمة",
     "الفئة|فئة"},
    /* Bengali */
    {"ইনবক্স|প্রধান বাক্স",
     "আর্কাইভ|সংরক্ষণাগার|সমস্ত মেল",
     "প্রেরিত|প্রেরিত আইটেম|প্রেরিত মেল|পাঠানো হয়েছে|আউটবক্স",
     "ট্র্যাশ|আবর্জনা|ডাস্টবিন|মুছে ফেলা আইটেম|খসড়া|ড্রাফ্ট|স্প্যাম|জাঙ্ক|আজেবাজে মেইল",
     "অপঠিত",
     "খোলা হয়েছে|গুরুত্বপূর্ণ|তারকাচিহ্নিত",
     "বিভাগ"},
    /* Bulgarian */
    {"Входящи|Входяща поща|Вх. поща",
     "Архив|Архиви|Архивирани|Цялата поща",
     "Изпратени|Изпратена поща|Изпратени елементи|Изходящи",
     "Кошче|Изтрити|Изтрити елементи|Чернови|Спам|Нежелана поща",
     "Непрочетени",
     "Отворени|Важни|Със звезда",
     "Категория"},
    /* Catalan */
    {"Safata d'entrada",
     "Arxiu|Arxius|Arxivats|Tots els missatges",
     "Enviats|Elements enviats|Safata de sortida",
     "Paperera|Elements suprimits|Esborranys|Correu brossa",
     "No llegits|No llegit",
     "Obert|Oberts|Importants|Destacats",
     "Categoria"},
    /* Chinese, simplified */
    {"收件箱|收件夹",
     "存档|归档|已归档|所有邮件",
     "已发送|已发送邮件|已发送的邮件|已发送消息|已发邮件|已发出邮件|已发信息|发件箱|同步问题|"
       "对话历史记录",
     "垃圾邮件|垃圾|垃圾箱|已删除|已删除邮件|已删除的邮件|已删除消息|废件箱|废纸篓|回收站|草稿|"
       "草稿箱|草稿夹",
     "未读|未读邮件",
     "已打开|已读|重要|重要邮件|已加星标|已延后",
     "类别|分类"},
    /* Chinese, traditional */
    {"收件匣|收件夾",
     "封存|已封存|存檔|歸檔|全部郵件|所有郵件",
     "已發送|已傳送|已傳送郵件|已傳送的郵件|已寄出|寄件備份|寄件備份匣|寄件匣|寄件箱",
     "垃圾郵件|垃圾電郵|垃圾信件|垃圾桶|已刪除|已刪除郵件|已刪除的郵件|已刪除項目|刪除的郵件|"
       "草稿匣",
     "未讀|未讀取",
     "已開啟|重要郵件|已加星號",
     "類別"},
    /* Croatian, Serbian and Bosnian */
    {"Pristigla pošta|Ulazna pošta|Dolazna pošta|Primljeno|Prijemno sanduče|Примљене|Примљено",
     "Arhiva|Arhivirano|Sva pošta|Архива|Све поруке",
     "Poslano|Poslato|Poslana pošta|Poslane stavke|Poslate stavke|Izlazna pošta|Послате|"
       "Послато",
     "Smeće|Otpad|Izbrisane stavke|Skice|Nedovršene|Neželjena pošta|Bezvrijedna e-pošta|Смеће|"
       "Отпад|Нацрти|Недовршене|Непожељне",
     "Nepročitano|Непрочитано",
     "Otvoreno|Važno|Sa zvjezdicom|Отворено|Важно",
     "Kategorija|Категорија"},
    /* Czech */
    {"Doručená pošta|Příchozí pošta|Doručené|Příchozí",
     "Archiv|Archivy|Archivováno|Všechny zprávy",
     "Odeslané|Odesláno|Odeslaná pošta|Odeslané položky|Odeslané zprávy|Pošta k odeslání",
     "Koš|Odstraněná pošta|Odstraněné položky|Koncepty|Rozepsané|Nevyžádaná|Nevyžádaná pošta",
     "Nepřečtené|Nepřečteno",
     "Otevřeno|Otevřené|Důležité|S hvězdičkou",
     "Kategorie"},
    /* Danish */
    {"Indbakke",
     "Arkiv|Arkiver|Arkiveret|Alle mails",
     "Sendt|Sendt post|Sendte mails|Sendte beskeder|Udbakke",
     "Papirkurv|Slettet post|Slettede beskeder|Kladder|Uønsket|Uønsket mail|Uønsket post",
     "Ulæste|Ulæst",
     "Åbnet|Vigtig|Vigtige|Stjernemarkeret",
     "Kategori"},
    /* Dutch */
    {"Postvak IN|Inkomend",
     "Archief|Archieven|Gearchiveerd|Alle e-mail|Alle berichten",
     "Verzonden|Verzonden items|Verzonden berichten|Verstuurd|Postvak UIT|"
       "Synchronisatieproblemen",
     "Prullenbak|Prullenmand|Verwijderd|Verwijderde items|Verwijderde berichten|Concepten|"
       "Ongewenst|Ongewenste e-mail|Ongewenste berichten",
     "Ongelezen",
     "Geopend|Belangrijk|Met ster|Gesnoozed",
     "Categorie"},
    /* Finnish */
    {"Saapuneet|Postilaatikko",
     "Arkisto|Arkistot|Arkistoitu|Kaikki viestit",
     "Lähetetyt|Lähetetyt viestit|Lähetetty|Lähtevät",
     "Roskakori|Poistetut|Luonnokset|Roskaposti",
     "Lukemattomat|Lukematon",
     "Avattu|Avatut|Tärkeä|Tärkeät|Tähdelliset|Tähdellä merkityt",
     "Luokka"},
    /* French */
    {"Boîte de réception|Courrier entrant|Réception",
     "Archivé|Archivés|Messages archivés|Tous les messages",
     "Envoyé|Envoyés|Éléments envoyés|Messages envoyés|Courrier envoyé|Boîte d'envoi|"
       "Problèmes de synchronisation|Historique des conversations",
     "Corbeille|Poubelle|Supprimés|Éléments supprimés|Messages supprimés|Brouillon|Brouillons|"
       "Indésirable|Indésirables|Courrier indésirable|Pourriel|Pourriels",
     "Non lu|Non lus",
     "Ouvert|Ouverts|Favoris|Suivis|Messages suivis",
     "Catégorie"},
    /* German */
    {"Posteingang|Eingang",
     "Archiviert|Alle Nachrichten",
     "Gesendet|Gesendete|Gesendete Elemente|Gesendete Objekte|Gesendete Nachrichten|"
       "Postausgang|Synchronisierungsprobleme|Verlauf der Unterhaltung",
     "Papierkorb|Gelöscht|Geloescht|Gelöschte Elemente|Geloeschte Elemente|Gelöschte Objekte|"
       "Gelöschte Nachrichten|Entwurf|Entwürfe|Entwuerfe|Spamverdacht|Unerwünscht",
     "Ungelesen|Ungelesene",
     "Geöffnet|Gelesen|Wichtig|Markiert|Zurückgestellt",
     "Kategorie"},
    /* Greek */
    {"Εισερχόμενα",
     "Αρχείο|Αρχειοθήκη|Αρχειοθέτηση|Αρχειοθετημένα|Όλα τα μηνύματα",
     "Απεσταλμένα|Σταλθέντα|Εξερχόμενα",
     "Κάδος|Κάδος απορριμμάτων|Κάδος απορριμάτων|Απορρίμματα|Διαγραμμένα|Πρόχειρα|Προσχέδια|"
       "Ανεπιθύμητα|Ανεπιθύμητη αλληλογραφία",
     "Μη αναγνωσμένα|Μη αναγνωσμένο",
     "Ανοιγμένα|Ανοίχτηκε|Σημαντικά|Σημαντικό|Με αστέρι",
     "Κατηγορία"},
    /* Hebrew */
    {"דואר נכנס|תיבת דואר נכנס|נכנס",
     "ארכיון|בארכיון|כל הדואר",
     "נשלח|נשלחו|פריטים שנשלחו|דואר יוצא|תיבת דואר יוצא",
     "אשפה|פריטים שנמחקו|טיוטות|ספאם|זבל|דואר זבל",
     "לא נקרא|לא נקראו",
     "נפתח|נפתחו|חשוב|מסומן בכוכב",
     "קטגוריה"},
    /* Hindi */
    {"इनबॉक्स",
     "संग्रह|संग्रहित|संग्रहीत|आर्काइव|सभी मेल",
     "भेजा गया|भेजे गए|भेजे गए आइटम|भेजे गए मेल|भेजी गई मेल|प्रेषित|प्रेषित आइटम|आउटबॉक्स",
     "ट्रैश|रद्दी|कचरा|बिन|हटाए गए आइटम|ड्राफ़्ट|ड्राफ्ट|ड्राफ़ट|स्पैम|जंक|जंक ईमेल",
     "अपठित|नहीं पढ़ा गया",
     "खोला गया|महत्वपूर्ण|ज़रूरी|तारांकित",
     "श्रेणी|कैटगरी"},
    /* Hungarian */
    {"Beérkezett üzenetek|Beérkező levelek|Érkezettek|Bejövő",
     "Archívum|Archiválva|Archivált|Összes levél",
     "Elküldött|Elküldöttek|Elküldött elemek|Elküldött levelek|Elküldött üzenetek|Elküldve|"
       "Küldöttek|Postázandó üzenetek",
     "Kuka|Lomtár|Törölt|Törölt elemek|Piszkozatok|Vázlatok|Levélszemét|Kéretlen",
     "Olvasatlan",
     "Megnyitva|Megnyitott|Fontos|Csillagozott",
     "Kategória"},
    /* Indonesian and Malay */
    {"Kotak Masuk|Peti Masuk",
     "Arsip|Diarsipkan|Semua Email|Semua Pesan|Arkib|Diarkibkan|Semua Mel",
     "Terkirim|Item Terkirim|Email Terkirim|Surat Terkirim|Kotak Keluar|Dihantar|Item Dihantar|"
       "Mel Dihantar|Hantar|Peti Keluar",
     "Sampah|Tong Sampah|Tempat Sampah|Item Terhapus|Item Dihapus|Surat Terhapus|"
       "Pesan Terhapus|Item Dipadam|Draf|Konsep|Email Sampah|E-mel Remeh",
     "Belum dibaca|Belum terbaca",
     "Dibuka|Penting|Berbintang|Dibintangi",
     "Kategori"},
    /* Italian */
    {"Posta in arrivo|In arrivo|In entrata",
     "Archivio|Archivi|Archiviati|Archiviato|Tutti i messaggi",
     "Inviata|Inviati|Inviate|Inviato|Posta inviata|Elementi inviati|Messaggi inviati|"
       "Posta in uscita|In uscita|Problemi di sincronizzazione",
     "Cestino|Posta eliminata|Elementi eliminati|Messaggi eliminati|Bozza|Bozze|Indesiderata|"
       "Posta indesiderata",
     "Da leggere|Non letto|Non letti",
     "Aperto|Aperti|Importante|Importanti|Speciali|Posticipati",
     "Categoria"},
    /* Japanese */
    {"受信トレイ|受信箱|受信",
     "アーカイブ|アーカイブ済み|すべてのメール",
     "送信済み|送信済みアイテム|送信済みトレイ|送信済みメール|送信済みメッセージ|送信トレイ|"
       "送信箱|同期の失敗|会話の履歴",
     "迷惑メール|ゴミ箱|ごみ箱|削除済み|削除済みアイテム|削除済みメッセージ|下書き",
     "未読",
     "開封済み|既読|スター付き|スヌーズ中",
     "カテゴリ|カテゴリー"},
    /* Korean */
    {"받은 편지함|받은 메일함",
     "보관|보관함|보관됨|보관 처리됨|전체 보관함|보관 편지함",
     "보낸 편지함|보낸 메일함|보낸 메시지|보낼 편지함",
     "스팸|스팸함|스팸 메일함|스팸 편지함|정크|정크 메일|휴지통|지운 편지함|삭제된 항목|"
       "임시 보관함|임시 저장",
     "읽지 않음|읽지 않은 메일",
     "열림|열어봄|읽음|중요|중요 편지함|별표 편지함",
     "카테고리"},
    /* Norwegian */
    {"Innboks",
     "Arkivert|All e-post",
     "Sendte elementer|Sendt e-post|Sendte meldinger|Utboks",
     "Slettet|Sletta|Slettede elementer|Utkast|Kladd|Søppel|Søppelpost|Uønsket e-post",
     "Ulest|Uleste",
     "Åpnet|Viktig|Stjernemerket",
     "Kategori"},
    /* Persian */
    {"صندوق ورودی|صندوق دریافت",
     "بایگانی|بایگانی شده|آرشیو",
     "ارسال شده|ارسالی|موارد ارسال شده|صندوق خروجی",
     "زباله دان|سطل زباله|حذف شده ها|موارد حذف شده|پیش نویس|پیش نویس ها|هرزنامه|بنجل",
     "خوانده نشده",
     "باز شده|ستاره دار",
     "دسته"},
    /* Polish */
    {"Odebrane|Skrzynka odbiorcza|Przychodzące",
     "Archiwum|Archiwa|Zarchiwizowane|Wszystkie",
     "Wysłane|Wyslane|Elementy wysłane|Wiadomości wysłane|Skrzynka nadawcza",
     "Kosz|Usunięte|Elementy usunięte|Usunięte wiadomości|Wersje robocze|Kopie robocze|Robocze|"
       "Szkice|Niechciane|Wiadomości-śmieci",
     "Nieprzeczytane",
     "Otwarte|Ważne|Oznaczone gwiazdką|Odłożone",
     "Kategoria"},
    /* Portuguese */
    {"Caixa de entrada|A receber",
     "Arquivo|Arquivos|Arquivo Morto|Arquivado|Arquivados|Arquivadas|Todos os e-mails|"
       "Todo o correio",
     "Enviadas|Itens Enviados|E-mails enviados|Mensagens enviadas|Correio enviado|"
       "Caixa de saída|A enviar",
     "Lixeira|Lixo|Caixote do lixo|Reciclagem|Itens Excluídos|Itens Eliminados|Itens Apagados|"
       "Rascunho|Rascunhos|Lixo Eletrônico|E-mail de Lixo|Indesejado",
     "Não lida|Não lidas|Não lido|Não lidos",
     "Aberto|Abertos|Aberta|Abertas|Com estrela|Marcadas com estrela|Adiados",
     "Categoria"},
    /* Romanian */
    {"Mesaje primite|Primite",
     "Arhivă|Arhivate|Toate mesajele",
     "Trimise|Mesaje trimise|Elemente trimise|Expediate",
     "Coș de gunoi|Gunoi|Elemente șterse|Articole șterse|Ciorne|Schițe|Mesaje nefinalizate|"
       "Nesolicitate|E-mail nedorit",
     "Necitite",
     "Deschise|Deschis|Cu stea",
     "Categorie|Categoria"},
    /* Russian */
    {"Входящие",
     "Архив|Архивы|В архиве|Архивировано|Архивированные|Вся почта",
     "Отправленные|Отправлено|Отправленные сообщения|Исходящие|Ошибки синхронизации|"
       "Журнал бесед",
     "Корзина|Удалённые|Удалённые элементы|Черновик|Черновики|Спам|Нежелательная почта",
     "Непрочитанные|Непрочитанное|Не прочитано",
     "Открытые|Открыто|Прочитанные|Прочитано|Просмотрено|Важное|Важные|Помеченные|Отложенные",
     "Категория"},
    /* Slovak */
    {"Doručená pošta|Prijaté",
     "Archív|Archivované|Všetky správy",
     "Odoslané|Odoslaná pošta|Odoslané položky|Pošta na odoslanie",
     "Kôš|Odstránené položky|Vymazané správy|Nevyžiadaná pošta",
     "Neprečítané",
     "Otvorené|Dôležité|S hviezdičkou",
     "Kategória"},
    /* Spanish */
    {"Bandeja de entrada|Entrada|Recibidos",
     "Archivo|Archivos|Archivado|Archivados|Todo el correo",
     "Enviado|Enviados|Elementos enviados|Mensajes enviados|Correo enviado|Bandeja de salida|"
       "Problemas de sincronización|Historial de conversaciones",
     "Papelera|Basura|Eliminados|Elementos eliminados|Elementos borrados|Mensajes eliminados|"
       "Borrador|Borradores|No deseado|Correo no deseado|Correo basura",
     "No leído|No leídos|Sin leer",
     "Abierto|Abiertos|Importantes|Destacado|Destacados|Pospuestos",
     "Categoría"},
    /* Swahili */
    {"Kikasha",
     "Kumbukumbu|Barua Zote",
     "Zilizotumwa|Vilivyotumwa|Barua Zilizotumwa|Kikasha toezi",
     "Tupio|Vipengee Vilivyofutwa|Rasimu|Barua taka",
     "Hazijasomwa",
     "Imefunguliwa|Muhimu|Zenye nyota",
     "Aina"},
    /* Swedish */
    {"Inkorg|Inkorgen",
     "Arkiverat|Arkiverade|Alla mail",
     "Skickat|Skickade|Skickade objekt|Skickade meddelanden|Utkorg|Utkorgen",
     "Papperskorg|Papperskorgen|Borttaget|Borttagna objekt|Skräp|Skräppost",
     "Oläst|Olästa",
     "Öppnat|Öppnade|Viktigt|Stjärnmärkt",
     "Kategori"},
    /* Tagalog */
    {"Inbox",
     "Naka-archive|Lahat ng Mail",
     "Naipadala|Napadala|Ipinadala|Mga Naipadalang Item",
     "Basurahan|Mga Tinanggal na Item|Mga Draft",
     "Hindi pa nababasa",
     "Nabuksan|Mahalaga|Naka-star",
     "Kategorya"},
    /* Tamil */
    {"இன்பாக்ஸ்|அகப்பெட்டி",
     "காப்பகம்|அனைத்து அஞ்சல்",
     "அனுப்பியவை|அனுப்பிய அஞ்சல்",
     "குப்பை|நீக்கியவை|வரைவுகள்|ஸ்பேம்|எரிதம்",
     "படிக்காதவை|படிக்காதது",
     "திறக்கப்பட்டது|முக்கியமானவை|நட்சத்திரமிட்டவை",
     "வகை"},
    /* Thai */
    {"กล่องจดหมาย|กล่องจดหมายเข้า|กล่องขาเข้า",
     "เก็บถาวร|ที่เก็บถาวร|เก็บถาวรแล้ว|อีเมลทั้งหมด|จดหมายทั้งหมด",
     "ส่งแล้ว|รายการที่ส่ง|รายการที่ถูกส่ง|จดหมายที่ส่งแล้ว|กล่องขาออก|กล่องจดหมายออก",
     "ถังขยะ|รายการที่ลบ|รายการที่ถูกลบ|ฉบับร่าง|แบบร่าง|ร่างจดหมาย|กล่องจดหมายร่าง|สแปม|"
       "จดหมายขยะ|อีเมลขยะ|กล่องจดหมายขยะ",
     "ยังไม่อ่าน|ยังไม่ได้อ่าน",
     "เปิดแล้ว|สำคัญ|ติดดาว|ที่ติดดาว",
     "หมวดหมู่"},
    /* Turkish */
    {"Gelen Kutusu|Gelen",
     "Arşiv|Arşivler|Arşivlendi|Arşivlenmiş|Tüm Postalar",
     "Gönderilmiş|Gönderilmiş Öğeler|Gönderilmiş Postalar|Gönderilen|Gönderilenler|Gönderildi|"
       "Giden Kutusu",
     "Çöp|Çöp Kutusu|Çöp Sepeti|Silinmiş Öğeler|Taslak|Taslaklar|İstenmeyen|İstenmeyen E-posta|"
       "Gereksiz|Gereksiz E-posta|Önemsiz|Önemsiz E-posta",
     "Okunmamış|Okunmadı",
     "Açıldı|Açılmış|Önemli|Yıldızlı",
     "Kategori"},
    /* Ukrainian */
    {"Вхідні",
     "Архів|Архіви|Заархівовані|В архіві|Уся пошта",
     "Надіслані|Надіслано|Відправлені|Вихідні",
     "Кошик|Смітник|Видалені|Чернетки|Небажана пошта",
     "Непрочитані",
     "Відкриті|Відкрито|Важливі|Важливо|Із зірочкою",
     "Категорія"},
    /* Urdu */
    {"ان باکس",
     "آرکائیو|تمام میل",
     "ارسال کردہ|بھیجے گئے|بھیجا ہوا میل|آؤٹ باکس",
     "ردی کی ٹوکری|کوڑے دان|حذف شدہ|ڈرافٹ|مسودے|سپام|اسپام|جنک میل",
     "نہیں پڑھا",
     "کھولا گیا|اہم|ستارے کے نشان والی",
     "زمرہ"},
    /* Vietnamese */
    {"Hộp thư đến|Hộp thư",
     "Lưu trữ|Đã lưu trữ|Tất cả thư",
     "Đã gửi|Thư đã gửi|Mục đã gửi|Các mục đã gửi|Hộp thư đi",
     "Thùng rác|Mục đã xóa|Các mục đã xóa|Thư nháp|Bản nháp|Bản thảo|Thư rác|Email rác",
     "Chưa đọc",
     "Đã mở|Quan trọng|Có gắn dấu sao",
     "Danh mục"},
    {NULL},
};
/* clang-format on */
