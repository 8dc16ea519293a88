-- A store of format 1, made through the Ledger class and written out with sqlite3's iterdump().
-- Never edit or regenerate it: it stands for the stores that users already have.
BEGIN TRANSACTION;
CREATE TABLE aliases (
	alias TEXT NOT NULL, 
	record TEXT NOT NULL, 
	prefix TEXT, 
	number INTEGER, 
	PRIMARY KEY (alias, record)
)
 WITHOUT ROWID;
INSERT INTO "aliases" VALUES('0001-keep-orders-in-one-table','recab36a8b7b76949cdbca325f',NULL,NULL);
INSERT INTO "aliases" VALUES('adr-1','recab36a8b7b76949cdbca325f','adr',1);
INSERT INTO "aliases" VALUES('bug-1','r1a2abed9983c932b7756fd719','bug',1);
INSERT INTO "aliases" VALUES('bug-2','r1a2abed99a445c43b3e39af53','bug',2);
INSERT INTO "aliases" VALUES('dr-1','r1a2abed98edb6af4b2800ed76','dr',1);
INSERT INTO "aliases" VALUES('dr-2','r1a2abed9955594a4e1cb92c1f','dr',2);
INSERT INTO "aliases" VALUES('fact-1','r1a2abed99b45f8ec20fc9b3a3','fact',1);
INSERT INTO "aliases" VALUES('fact-2','r1a2abed99c2f848e4ba8ca82b','fact',2);
INSERT INTO "aliases" VALUES('job-1','r1a2abed98c57982c6712b838a','job',1);
INSERT INTO "aliases" VALUES('lesson-1','r1a2abed99af48afb23e62a3a8','lesson',1);
INSERT INTO "aliases" VALUES('next-1','r1a2abed98dfd988625774d035','next',1);
INSERT INTO "aliases" VALUES('note-1','r1a2abed99bdf4846863f05c5c','note',1);
INSERT INTO "aliases" VALUES('outage-1','r1a2abed99aa876a2a89aeb19e','outage',1);
INSERT INTO "aliases" VALUES('plan-1','r1a2abed9961972fd37b62a59e','plan',1);
CREATE TABLE bodies (
	position INTEGER NOT NULL, 
	salt TEXT NOT NULL, 
	body TEXT NOT NULL, 
	PRIMARY KEY (position)
);
INSERT INTO "bodies" VALUES(1,'bf29c56f5b90d6b07e993dd271ecb74e','{}');
INSERT INTO "bodies" VALUES(2,'09c49814768fea34a67ddc29b8b79908','{"path":"."}');
INSERT INTO "bodies" VALUES(3,'abe6f6c20af42452ff22f5b9c5733a83','{"title":"Keep orders in one table","text":"Date: 2026-01-05\n\n## Status\n\nAccepted\n\n## Decision\n\nAll orders live in one table.","aliases":["0001-keep-orders-in-one-table"],"raw_status":"Accepted","scope":"docs/adr","source":{"path":"docs/adr/0001-keep-orders-in-one-table.md","line":7}}');
INSERT INTO "bodies" VALUES(4,'a429ec571fd93e0f1103399d85c06e6d','{"title":"Add an index to orders","text":"Unicode survives: é 日本語 🙂","tags":["database"]}');
INSERT INTO "bodies" VALUES(5,'7ec32271eea9a89b5efca57d5c60b03d','{"reason":"Merged"}');
INSERT INTO "bodies" VALUES(6,'f6be21680cc2b8671790dd79eecec468','{"title":"Measure the index"}');
INSERT INTO "bodies" VALUES(7,'16885ef9fb77ee013fb12abf484f43a3','{"title":"Send receipts by cron"}');
INSERT INTO "bodies" VALUES(8,'c47f9dfae2d919f267571ac2c48a7669','{"title":"Deliver mail from a queue","retires":["receipt cron"]}');
INSERT INTO "bodies" VALUES(9,'c641e25c636195cd85d82080ee09681d','{}');
INSERT INTO "bodies" VALUES(10,'3008a659014623eecd4f2246ceaeb793','{}');
INSERT INTO "bodies" VALUES(11,'38cb54bc1d4fbd60cb0f4ce44eb34b18','{"title":"Split the basket page"}');
INSERT INTO "bodies" VALUES(12,'9f20a0f2377e27ba6c574efbf8ff2ad1','{"title":"Coupons can be used twice","fields":{"path":"coupons.py","line":7}}');
INSERT INTO "bodies" VALUES(13,'9a33060a9e8a0892010d5598efcd3599','{}');
INSERT INTO "bodies" VALUES(14,'9ed387bd93581ea3bb214eb1dc037a5e','{}');
INSERT INTO "bodies" VALUES(15,'d1f73215fc317a3c467400ccedd7f422','{}');
INSERT INTO "bodies" VALUES(16,'8ed54698e01109c82a541ce392c23244','{"title":"Logs keep addresses"}');
INSERT INTO "bodies" VALUES(17,'7762c48c90f532920809080e4e480a11','{"title":"Checkout was down","fields":{"symptom":"Time-outs"}}');
INSERT INTO "bodies" VALUES(18,'5d83eb8ab0071c766b31a01966c72532','{"title":"Warm the cache first","fields":{"evidence":"outage-1"}}');
INSERT INTO "bodies" VALUES(19,'16cf465bb10470e8a92ed897fd1a15cb','{"title":"Prices include tax"}');
INSERT INTO "bodies" VALUES(20,'31ba9188f81e2710bbc668f52d44e342','{}');
INSERT INTO "bodies" VALUES(21,'01a9aebdd39fab60b684b26c7e44b4c7','{"title":"Looked at slow pages"}');
INSERT INTO "bodies" VALUES(23,'fbf46b1a14e32f846431b7ad15952e12','{}');
CREATE TABLE consumer_groups (
	name TEXT NOT NULL, 
	PRIMARY KEY (name)
);
INSERT INTO "consumer_groups" VALUES('default');
CREATE TABLE deliveries (
	finding TEXT NOT NULL, 
	group_name TEXT NOT NULL, 
	severity_rank INTEGER NOT NULL, 
	position INTEGER NOT NULL, 
	opened_at TEXT NOT NULL, 
	state TEXT NOT NULL, 
	attempts INTEGER NOT NULL, 
	due_at TEXT NOT NULL, 
	meanwhile TEXT NOT NULL, 
	token INTEGER, 
	failure TEXT, 
	PRIMARY KEY (finding, group_name)
)
 WITHOUT ROWID;
INSERT INTO "deliveries" VALUES('r1a2abed9983c932b7756fd719','*',1,12,'2026-12-25T06:40:04.999297Z','waiting',0,'','',NULL,NULL);
INSERT INTO "deliveries" VALUES('r1a2abed99a445c43b3e39af53','*',3,16,'2026-12-25T06:40:05.029924Z','waiting',0,'','',NULL,NULL);
INSERT INTO "deliveries" VALUES('r1a2abed99a445c43b3e39af53','default',3,16,'2026-12-25T06:40:05.029924Z','waiting',0,'','',NULL,NULL);
CREATE TABLE events (
	position INTEGER NOT NULL, 
	id TEXT NOT NULL, 
	record TEXT NOT NULL, 
	version INTEGER NOT NULL, 
	type TEXT NOT NULL, 
	header TEXT NOT NULL, 
	digest TEXT NOT NULL, 
	hash TEXT NOT NULL, 
	PRIMARY KEY (position), 
	UNIQUE (record, version), 
	UNIQUE (id)
);
INSERT INTO "events" VALUES(1,'e1a2abed96f239552c7d91930c','ledger',1,'ledger.created','{"position":1,"id":"e1a2abed96f239552c7d91930c","type":"ledger.created","record":"ledger","version":1,"occurred_at":"2026-12-25T06:40:04.338325Z","recorded_at":"2026-12-25T06:40:04.338325Z","actor":{"role":"owner","name":null,"session":null,"branch":null},"data":{"ledger_id":"fe726ce84770fdd822cf45560b5b0621"},"schema":1}','fbbdbe32d4c55fac06d533741ce562921567e48cd099256970105386dd57c429','99b863e90fd08e700dbf23df697b100a0acad25577900cd935976021431fc653');
INSERT INTO "events" VALUES(2,'e1a2abed970a68359d7dcdc3fd','s163df25b540ba42aee60769bb',1,'source.added','{"position":2,"id":"e1a2abed970a68359d7dcdc3fd","type":"source.added","record":"s163df25b540ba42aee60769bb","version":1,"occurred_at":"2026-12-25T06:40:04.362720Z","recorded_at":"2026-12-25T06:40:04.362720Z","actor":{"role":"file","name":null,"session":null,"branch":"main"},"data":{"mirrored":true},"schema":1}','b0837c50af963745081af360242a72f5dd6edd2f81cd56867c17a73ff89c74d3','1fad97fba96fe7403ab58364ec08914839809b0cd6762d704e2657926ae2542d');
INSERT INTO "events" VALUES(3,'e1a2abed983007c3f98ded8d34','recab36a8b7b76949cdbca325f',1,'decision.recorded','{"position":3,"id":"e1a2abed983007c3f98ded8d34","type":"decision.recorded","record":"recab36a8b7b76949cdbca325f","version":1,"occurred_at":"2026-01-05T00:00:00.000000Z","recorded_at":"2026-12-25T06:40:04.656014Z","actor":{"role":"file","name":null,"session":null,"branch":"main"},"data":{"id":"ADR-0001","status":"accepted","source_uid":"s8fc1411edd560bfc4aec2d48d","mirrored":true,"origin":{"content":"cbc2b060d672b4d7","like":["76cd16df20","a63bca0f03"]}},"schema":1}','f9db34c17c75e3a375817fec0c562811ae0be911ca75bc82199c1f968a42850b','1359f6eca209088d65ea85d6981f91bbcc7a7ec62a39af1df41a093255684c3a');
INSERT INTO "events" VALUES(4,'e1a2abed98c57982c6712b838a','r1a2abed98c57982c6712b838a',1,'task.recorded','{"position":4,"id":"e1a2abed98c57982c6712b838a","type":"task.recorded","record":"r1a2abed98c57982c6712b838a","version":1,"occurred_at":"2026-12-25T06:40:04.805043Z","recorded_at":"2026-12-25T06:40:04.806455Z","actor":{"role":"owner","name":"fixture","session":null,"branch":"main"},"data":{"id":"job-1","status":"open"},"schema":1}','6d26eebca507f28e85d4b676ddfbbf08bc06778a7a30475c90ddd5fdb5085dfc','24fa1d7336b9e3045f744f3b56e1203fb08496069b43e21450aa4bfd177d5615');
INSERT INTO "events" VALUES(5,'e1a2abed98dc82f1db701fec81','r1a2abed98c57982c6712b838a',2,'task.transitioned','{"position":5,"id":"e1a2abed98dc82f1db701fec81","type":"task.transitioned","record":"r1a2abed98c57982c6712b838a","version":2,"occurred_at":"2026-12-25T06:40:04.828609Z","recorded_at":"2026-12-25T06:40:04.828643Z","actor":{"role":"owner","name":"fixture","session":null,"branch":"main"},"data":{"from":"open","status":"done","status_at":"2026-12-25T06:40:04.828609Z"},"schema":1}','9ad86e230c0212051cfbb9a9f1a2a6fe7043f28e0c1501d73e2bf4abcd34203d','fac9ad84f181794d8207cc946157461a62255a2d9705c0de198fc3130b04ccf0');
INSERT INTO "events" VALUES(6,'e1a2abed98dfd988625774d035','r1a2abed98dfd988625774d035',1,'followup.recorded','{"position":6,"id":"e1a2abed98dfd988625774d035","type":"followup.recorded","record":"r1a2abed98dfd988625774d035","version":1,"occurred_at":"2026-12-25T06:40:04.831089Z","recorded_at":"2026-12-25T06:40:04.831994Z","actor":{"role":"owner","name":"fixture","session":null,"branch":"main"},"data":{"id":"next-1","status":"open","parent_uid":"r1a2abed98c57982c6712b838a"},"schema":1}','9cd7a6c2d24513bf99b2163245271db7cf0b0664a6cbb805b2cf7d93ebc2bb92','dd85af0c27a81036a95410fa94aa6f0ff60fed7bd8d303738aeacef94806ecf0');
INSERT INTO "events" VALUES(7,'e1a2abed98edb6af4b2800ed76','r1a2abed98edb6af4b2800ed76',1,'decision.ratified','{"position":7,"id":"e1a2abed98edb6af4b2800ed76","type":"decision.ratified","record":"r1a2abed98edb6af4b2800ed76","version":1,"occurred_at":"2026-12-25T06:40:04.845777Z","recorded_at":"2026-12-25T06:40:04.945651Z","actor":{"role":"owner","name":"fixture","session":null,"branch":"main"},"data":{"id":"DR-1","status":"accepted","status_at":"2026-12-25T06:40:04.845777Z","verdict":{"point":"ratify","action":"pass","citations":[],"recalled":[],"personal":0,"notices":[],"omitted":0,"degraded":0}},"schema":1}','bc0655d2bd195ff87f6d807866e56dca410cca2d09bf9ac2d4bd4f9a7a410135','6657158fb6c17b09ede09a023c0a952ea2e5ae865dcd562cb66d2945f443202a');
INSERT INTO "events" VALUES(8,'e1a2abed9955594a4e1cb92c1f','r1a2abed9955594a4e1cb92c1f',1,'decision.ratified','{"position":8,"id":"e1a2abed9955594a4e1cb92c1f","type":"decision.ratified","record":"r1a2abed9955594a4e1cb92c1f","version":1,"occurred_at":"2026-12-25T06:40:04.949784Z","recorded_at":"2026-12-25T06:40:04.954227Z","actor":{"role":"owner","name":"fixture","session":null,"branch":"main"},"data":{"id":"DR-2","status":"accepted","status_at":"2026-12-25T06:40:04.949784Z","verdict":{"point":"ratify","action":"pass","citations":[],"recalled":[],"personal":0,"notices":[],"omitted":0,"degraded":0}},"schema":1}','e072cc451352368847304d7f32706adb1e11c08af37c67854b4ec410caa3e333','3038b84214210dc2407ea0979dc9c62f05a1a867ebbf099dc867d3a23bbdfcf6');
INSERT INTO "events" VALUES(9,'e1a2abed995e0694bdad15fcdb','r1a2abed98edb6af4b2800ed76',2,'decision.transitioned','{"position":9,"id":"e1a2abed995e0694bdad15fcdb","type":"decision.transitioned","record":"r1a2abed98edb6af4b2800ed76","version":2,"occurred_at":"2026-12-25T06:40:04.958504Z","recorded_at":"2026-12-25T06:40:04.958531Z","actor":{"role":"owner","name":"fixture","session":null,"branch":"main"},"data":{"from":"accepted","status":"superseded","links":[{"type":"superseded-by","id":"r1a2abed9955594a4e1cb92c1f","uid":"r1a2abed9955594a4e1cb92c1f"}],"status_at":"2026-12-25T06:40:04.958504Z"},"schema":1}','832d552f23c51a9dc3d507decb972623041ff273f7ba6a906721db368c2a32e9','7a534669ec2415186cf537bbff416033aeb363381014fdbc4b3947517bbc3354');
INSERT INTO "events" VALUES(10,'e1a2abed995f930bd1fcb87e60','r1a2abed98edb6af4b2800ed76',3,'decision.linked','{"position":10,"id":"e1a2abed995f930bd1fcb87e60","type":"decision.linked","record":"r1a2abed98edb6af4b2800ed76","version":3,"occurred_at":"2026-12-25T06:40:04.959133Z","recorded_at":"2026-12-25T06:40:04.959152Z","actor":{"role":"owner","name":"fixture","session":null,"branch":"main"},"data":{"successors":["r1a2abed9955594a4e1cb92c1f"]},"schema":1}','c18c8eb41c3bce4089ad0ca0971bb00bae666bdc8ef9a9249585b7684bd3aebb','eecf0c999aaddde2f0f04573350c8ff86c131159fbf2bb5f88351b0e321333e0');
INSERT INTO "events" VALUES(11,'e1a2abed9961972fd37b62a59e','r1a2abed9961972fd37b62a59e',1,'plan.presented','{"position":11,"id":"e1a2abed9961972fd37b62a59e","type":"plan.presented","record":"r1a2abed9961972fd37b62a59e","version":1,"occurred_at":"2026-12-25T06:40:04.961356Z","recorded_at":"2026-12-25T06:40:04.990830Z","actor":{"role":"owner","name":"fixture","session":null,"branch":"main"},"data":{"id":"plan-1","status":"presented","verdict":{"point":"plan","action":"pass","citations":[],"recalled":[],"personal":0,"notices":[],"omitted":0,"degraded":0}},"schema":1}','5a2d609069dfe3483d5284bb9847eaad1e216dfa6e4bc2bf809149ac1eb08c00','74072efc891f3e37ea5c596d6931c2665b82c224b4896787d831596459da28e3');
INSERT INTO "events" VALUES(12,'e1a2abed9983c932b7756fd719','r1a2abed9983c932b7756fd719',1,'finding.reported','{"position":12,"id":"e1a2abed9983c932b7756fd719","type":"finding.reported","record":"r1a2abed9983c932b7756fd719","version":1,"occurred_at":"2026-12-25T06:40:04.995776Z","recorded_at":"2026-12-25T06:40:04.999297Z","actor":{"role":"owner","name":"fixture","session":null,"branch":"main"},"data":{"id":"bug-1","status":"open","severity":"high"},"schema":1}','83f6dca3b8fc046eb0f1fc4d91ebb216709ff1d26dab7c6f938a5a5806663607','ca22daec9128d5c3f9da9229906246817ea538b9d161aa4403734a3f434aa395');
INSERT INTO "events" VALUES(13,'e1a2abed999b1cb6704dc51998','group:default',1,'delivery.subscribed','{"position":13,"id":"e1a2abed999b1cb6704dc51998","type":"delivery.subscribed","record":"group:default","version":1,"occurred_at":"2026-12-25T06:40:05.019185Z","recorded_at":"2026-12-25T06:40:05.019185Z","actor":{"role":"owner","name":"fixture","session":null,"branch":"main"},"data":{"group":"default"},"schema":1}','1c5c707942cea328d898bc042277fe8bf627234ea9f5ff4de16e80029fb9e2e8','2b2a2ff78bf899aa8dc4b5207eac7ac9ddf0b6573359fa0cb39e1badb0de7893');
INSERT INTO "events" VALUES(14,'e1a2abed999b316c87158cb66e','group:default',2,'delivery.claimed','{"position":14,"id":"e1a2abed999b316c87158cb66e","type":"delivery.claimed","record":"group:default","version":2,"occurred_at":"2026-12-25T06:40:05.019910Z","recorded_at":"2026-12-25T06:40:05.019910Z","actor":{"role":"owner","name":"fixture","session":null,"branch":"main"},"data":{"group":"default","finding":"r1a2abed9983c932b7756fd719","attempt":1,"until":"2026-12-25T06:45:05.019776Z"},"schema":1}','bef93f64afd5ecc5c774c67754254c611392b2f8b9f421d0471dda3fd0fb1956','de0b803c706707a320be3bbeef6dcc12113f761125cb4d2f9fac83d972bd1ac3');
INSERT INTO "events" VALUES(15,'e1a2abed99a10ceb22823ac881','group:default',3,'delivery.acknowledged','{"position":15,"id":"e1a2abed99a10ceb22823ac881","type":"delivery.acknowledged","record":"group:default","version":3,"occurred_at":"2026-12-25T06:40:05.025842Z","recorded_at":"2026-12-25T06:40:05.025842Z","actor":{"role":"owner","name":"fixture","session":null,"branch":"main"},"data":{"group":"default","finding":"r1a2abed9983c932b7756fd719","attempt":1},"schema":1}','3482e03a587cd7f56e27c43c38d07cd0e85478ca0b3c378cd36837961457d35f','3281164f23939a0dfa2c47053f647ae1a977c82be0c33eaae3b742666bd37190');
INSERT INTO "events" VALUES(16,'e1a2abed99a445c43b3e39af53','r1a2abed99a445c43b3e39af53',1,'finding.reported','{"position":16,"id":"e1a2abed99a445c43b3e39af53","type":"finding.reported","record":"r1a2abed99a445c43b3e39af53","version":1,"occurred_at":"2026-12-25T06:40:05.028882Z","recorded_at":"2026-12-25T06:40:05.029924Z","actor":{"role":"owner","name":"fixture","session":null,"branch":"main"},"data":{"id":"bug-2","status":"open","severity":"low"},"schema":1}','48b2fedf4db0a47857f493a904318c60037627891b3b06619f1d6da5e5877e5d','adda0b98d9d01ed0f09011d9492128a35cbfdcf06772b71b56705487224dcdb3');
INSERT INTO "events" VALUES(17,'e1a2abed99aa876a2a89aeb19e','r1a2abed99aa876a2a89aeb19e',1,'incident.recorded','{"position":17,"id":"e1a2abed99aa876a2a89aeb19e","type":"incident.recorded","record":"r1a2abed99aa876a2a89aeb19e","version":1,"occurred_at":"2026-12-25T06:40:05.034166Z","recorded_at":"2026-12-25T06:40:05.035251Z","actor":{"role":"owner","name":"fixture","session":null,"branch":"main"},"data":{"id":"outage-1","status":"open"},"schema":1}','3a1bfebc999b1c7e8fab1e2fd9818fde6e6e3a9e0b8945b3100aa00f02a14bd9','b9e670a26c119f5bf7328100eddefe6fcf16d8e901eec29345b50c28969c8b96');
INSERT INTO "events" VALUES(18,'e1a2abed99af48afb23e62a3a8','r1a2abed99af48afb23e62a3a8',1,'lesson.recorded','{"position":18,"id":"e1a2abed99af48afb23e62a3a8","type":"lesson.recorded","record":"r1a2abed99af48afb23e62a3a8","version":1,"occurred_at":"2026-12-25T06:40:05.039676Z","recorded_at":"2026-12-25T06:40:05.041128Z","actor":{"role":"owner","name":"fixture","session":null,"branch":"main"},"data":{"id":"lesson-1","status":"active"},"schema":1}','e0a6bcf51ca1be6865e076aac284ab6ba9b6d463b9534af45e9b593533cda201','d8966ee729deef81f93d3f4ae7d507c728a58c21d9c2b193785aaf736d70ca73');
INSERT INTO "events" VALUES(19,'e1a2abed99b45f8ec20fc9b3a3','r1a2abed99b45f8ec20fc9b3a3',1,'fact.recorded','{"position":19,"id":"e1a2abed99b45f8ec20fc9b3a3","type":"fact.recorded","record":"r1a2abed99b45f8ec20fc9b3a3","version":1,"occurred_at":"2026-12-25T06:40:05.043990Z","recorded_at":"2026-12-25T06:40:05.045453Z","actor":{"role":"owner","name":"fixture","session":null,"branch":"main"},"data":{"id":"fact-1","status":"active"},"schema":1}','5cd6614aa40279f19955655233855464f76001c9e9697d24e85623466526ac74','f41f4820a070e99753d9a8df43bbc21395778a0c2cccca4a636964b8b0fe6bb4');
INSERT INTO "events" VALUES(20,'e1a2abed99b979d4f67d37efb5','r1a2abed99b45f8ec20fc9b3a3',2,'fact.muted','{"position":20,"id":"e1a2abed99b979d4f67d37efb5","type":"fact.muted","record":"r1a2abed99b45f8ec20fc9b3a3","version":2,"occurred_at":"2026-12-25T06:40:05.049206Z","recorded_at":"2026-12-25T06:40:05.049232Z","actor":{"role":"owner","name":"fixture","session":null,"branch":"main"},"data":{"muted":["*"]},"schema":1}','0d65bef6a6ab5182380455002930bdb7b701b775fa37e8a8ced2d706a2edd49c','0d12104de886f1a7a0f97c8f5cca3609814f0b13f55d8e485d2c5a7c7851e0d1');
INSERT INTO "events" VALUES(21,'e1a2abed99bdf4846863f05c5c','r1a2abed99bdf4846863f05c5c',1,'journal.recorded','{"position":21,"id":"e1a2abed99bdf4846863f05c5c","type":"journal.recorded","record":"r1a2abed99bdf4846863f05c5c","version":1,"occurred_at":"2026-12-25T06:40:05.053343Z","recorded_at":"2026-12-25T06:40:05.054541Z","actor":{"role":"owner","name":"fixture","session":null,"branch":"main"},"data":{"id":"note-1","status":"active"},"schema":1}','f83b84b1df20f390c79f5d156f9c3f6591251ede6b80d20f850b3ccb3d119c34','ea4c1b1716c639022376117f8cc053b0184c96d7f27bea7668f99f29427a5d4a');
INSERT INTO "events" VALUES(22,'e1a2abed99c2f848e4ba8ca82b','r1a2abed99c2f848e4ba8ca82b',1,'fact.recorded','{"position":22,"id":"e1a2abed99c2f848e4ba8ca82b","type":"fact.recorded","record":"r1a2abed99c2f848e4ba8ca82b","version":1,"occurred_at":"2026-12-25T06:40:05.058529Z","recorded_at":"2026-12-25T06:40:05.059721Z","actor":{"role":"owner","name":"fixture","session":null,"branch":"main"},"data":{"id":"fact-2","status":"active"},"schema":1}','521e619f1d78e394d0915c1f446089b951a9e64c2a9e79e1699b440a7a3dea04','70a10bb4501be97d2c50da5653916d3810ccd06eb1719b74bc252c6fa2a5d414');
INSERT INTO "events" VALUES(23,'e1a2abed99d11bb6e78f281937','r1a2abed99c2f848e4ba8ca82b',2,'fact.erased','{"position":23,"id":"e1a2abed99d11bb6e78f281937","type":"fact.erased","record":"r1a2abed99c2f848e4ba8ca82b","version":2,"occurred_at":"2026-12-25T06:40:05.073290Z","recorded_at":"2026-12-25T06:40:05.073339Z","actor":{"role":"owner","name":"fixture","session":null,"branch":"main"},"data":{"id":"fact-2"},"schema":1}','cb293959961d44ebca5295e4c6d9ff854526813324e192edbbbb22717c29f51b','4d0610a4c762066724e7dbd01cfe9d74973dad178112f999ba5bfa7394f154f3');
CREATE TABLE fingerprints (
	fingerprint TEXT NOT NULL, 
	record TEXT NOT NULL, 
	PRIMARY KEY (fingerprint, record)
)
 WITHOUT ROWID;
INSERT INTO "fingerprints" VALUES('33ac26eef806de3b539f87c371efa031','r1a2abed9983c932b7756fd719');
INSERT INTO "fingerprints" VALUES('52dd80ed537334929c618a6e95f8af23','r1a2abed99a445c43b3e39af53');
CREATE TABLE links (
	target TEXT NOT NULL, 
	type TEXT NOT NULL, 
	record TEXT NOT NULL, 
	PRIMARY KEY (target, type, record)
)
 WITHOUT ROWID;
INSERT INTO "links" VALUES('r1a2abed98c57982c6712b838a','parent','r1a2abed98dfd988625774d035');
INSERT INTO "links" VALUES('coupons.py','path:','r1a2abed9983c932b7756fd719');
INSERT INTO "links" VALUES('receipt cron','retires:','r1a2abed9955594a4e1cb92c1f');
INSERT INTO "links" VALUES('r1a2abed9955594a4e1cb92c1f','superseded-by','r1a2abed98edb6af4b2800ed76');
INSERT INTO "links" VALUES('database','tag:','r1a2abed98c57982c6712b838a');
CREATE TABLE meta (
	name TEXT NOT NULL, 
	value TEXT NOT NULL, 
	PRIMARY KEY (name)
);
INSERT INTO "meta" VALUES('format','1');
INSERT INTO "meta" VALUES('ledger_id','fe726ce84770fdd822cf45560b5b0621');
CREATE TABLE records (
	position INTEGER NOT NULL, 
	uid TEXT NOT NULL, 
	kind TEXT NOT NULL, 
	status TEXT NOT NULL, 
	severity_rank INTEGER NOT NULL, 
	source TEXT, 
	created_at TEXT NOT NULL, 
	changed INTEGER NOT NULL, 
	state TEXT NOT NULL, 
	PRIMARY KEY (position), 
	UNIQUE (uid)
);
INSERT INTO "records" VALUES(3,'recab36a8b7b76949cdbca325f','decision','accepted',2,'s8fc1411edd560bfc4aec2d48d','2026-01-05T00:00:00.000000Z',3,'{"uid":"recab36a8b7b76949cdbca325f","id":"ADR-0001","kind":"decision","status":"accepted","created_at":"2026-01-05T00:00:00.000000Z","updated_at":"2026-01-05T00:00:00.000000Z","title":"Keep orders in one table","text":"Date: 2026-01-05\n\n## Status\n\nAccepted\n\n## Decision\n\nAll orders live in one table.","aliases":["0001-keep-orders-in-one-table"],"raw_status":"Accepted","superseded_by":[],"parent":null,"links":[],"retires":[],"tags":[],"severity":null,"fields":{},"actor":{"role":"file","name":null,"session":null,"branch":"main"},"version":1,"missing_from_source":false,"source":{"path":"docs/adr/0001-keep-orders-in-one-table.md","line":7},"status_at":null,"reason":null,"scope":"docs/adr","mirrored":true,"unmerged_on":null,"muted":[],"erased":false,"position":3,"parent_uid":null,"successors":[],"partial_successors":[],"stated_status":null,"source_uid":"s8fc1411edd560bfc4aec2d48d","origin":{"content":"cbc2b060d672b4d7","like":["76cd16df20","a63bca0f03"]}}');
INSERT INTO "records" VALUES(4,'r1a2abed98c57982c6712b838a','task','done',2,NULL,'2026-12-25T06:40:04.805043Z',5,'{"uid":"r1a2abed98c57982c6712b838a","id":"job-1","kind":"task","status":"done","created_at":"2026-12-25T06:40:04.805043Z","updated_at":"2026-12-25T06:40:04.828609Z","title":"Add an index to orders","text":"Unicode survives: é 日本語 🙂","aliases":[],"raw_status":null,"superseded_by":[],"parent":null,"links":[],"retires":[],"tags":["database"],"severity":null,"fields":{},"actor":{"role":"owner","name":"fixture","session":null,"branch":"main"},"version":2,"missing_from_source":false,"source":null,"status_at":"2026-12-25T06:40:04.828609Z","reason":"Merged","scope":null,"mirrored":false,"unmerged_on":null,"muted":[],"erased":false,"position":4,"parent_uid":null,"successors":[],"partial_successors":[],"stated_status":null,"source_uid":null,"origin":{}}');
INSERT INTO "records" VALUES(6,'r1a2abed98dfd988625774d035','followup','open',2,NULL,'2026-12-25T06:40:04.831089Z',6,'{"uid":"r1a2abed98dfd988625774d035","id":"next-1","kind":"followup","status":"open","created_at":"2026-12-25T06:40:04.831089Z","updated_at":"2026-12-25T06:40:04.831089Z","title":"Measure the index","text":"","aliases":[],"raw_status":null,"superseded_by":[],"parent":null,"links":[],"retires":[],"tags":[],"severity":null,"fields":{},"actor":{"role":"owner","name":"fixture","session":null,"branch":"main"},"version":1,"missing_from_source":false,"source":null,"status_at":null,"reason":null,"scope":null,"mirrored":false,"unmerged_on":null,"muted":[],"erased":false,"position":6,"parent_uid":"r1a2abed98c57982c6712b838a","successors":[],"partial_successors":[],"stated_status":null,"source_uid":null,"origin":{}}');
INSERT INTO "records" VALUES(7,'r1a2abed98edb6af4b2800ed76','decision','superseded',2,NULL,'2026-12-25T06:40:04.845777Z',10,'{"uid":"r1a2abed98edb6af4b2800ed76","id":"DR-1","kind":"decision","status":"superseded","created_at":"2026-12-25T06:40:04.845777Z","updated_at":"2026-12-25T06:40:04.959133Z","title":"Send receipts by cron","text":"","aliases":[],"raw_status":null,"superseded_by":[],"parent":null,"links":[{"type":"superseded-by","id":"r1a2abed9955594a4e1cb92c1f","uid":"r1a2abed9955594a4e1cb92c1f"}],"retires":[],"tags":[],"severity":null,"fields":{},"actor":{"role":"owner","name":"fixture","session":null,"branch":"main"},"version":3,"missing_from_source":false,"source":null,"status_at":"2026-12-25T06:40:04.958504Z","reason":null,"scope":null,"mirrored":false,"unmerged_on":null,"muted":[],"erased":false,"position":7,"parent_uid":null,"successors":["r1a2abed9955594a4e1cb92c1f"],"partial_successors":[],"stated_status":null,"source_uid":null,"origin":{}}');
INSERT INTO "records" VALUES(8,'r1a2abed9955594a4e1cb92c1f','decision','accepted',2,NULL,'2026-12-25T06:40:04.949784Z',8,'{"uid":"r1a2abed9955594a4e1cb92c1f","id":"DR-2","kind":"decision","status":"accepted","created_at":"2026-12-25T06:40:04.949784Z","updated_at":"2026-12-25T06:40:04.949784Z","title":"Deliver mail from a queue","text":"","aliases":[],"raw_status":null,"superseded_by":[],"parent":null,"links":[],"retires":["receipt cron"],"tags":[],"severity":null,"fields":{},"actor":{"role":"owner","name":"fixture","session":null,"branch":"main"},"version":1,"missing_from_source":false,"source":null,"status_at":"2026-12-25T06:40:04.949784Z","reason":null,"scope":null,"mirrored":false,"unmerged_on":null,"muted":[],"erased":false,"position":8,"parent_uid":null,"successors":[],"partial_successors":[],"stated_status":null,"source_uid":null,"origin":{}}');
INSERT INTO "records" VALUES(11,'r1a2abed9961972fd37b62a59e','plan','presented',2,NULL,'2026-12-25T06:40:04.961356Z',11,'{"uid":"r1a2abed9961972fd37b62a59e","id":"plan-1","kind":"plan","status":"presented","created_at":"2026-12-25T06:40:04.961356Z","updated_at":"2026-12-25T06:40:04.961356Z","title":"Split the basket page","text":"","aliases":[],"raw_status":null,"superseded_by":[],"parent":null,"links":[],"retires":[],"tags":[],"severity":null,"fields":{},"actor":{"role":"owner","name":"fixture","session":null,"branch":"main"},"version":1,"missing_from_source":false,"source":null,"status_at":null,"reason":null,"scope":null,"mirrored":false,"unmerged_on":null,"muted":[],"erased":false,"position":11,"parent_uid":null,"successors":[],"partial_successors":[],"stated_status":null,"source_uid":null,"origin":{}}');
INSERT INTO "records" VALUES(12,'r1a2abed9983c932b7756fd719','finding','open',1,NULL,'2026-12-25T06:40:04.995776Z',12,'{"uid":"r1a2abed9983c932b7756fd719","id":"bug-1","kind":"finding","status":"open","created_at":"2026-12-25T06:40:04.995776Z","updated_at":"2026-12-25T06:40:04.995776Z","title":"Coupons can be used twice","text":"","aliases":[],"raw_status":null,"superseded_by":[],"parent":null,"links":[],"retires":[],"tags":[],"severity":"high","fields":{"path":"coupons.py","line":7},"actor":{"role":"owner","name":"fixture","session":null,"branch":"main"},"version":1,"missing_from_source":false,"source":null,"status_at":null,"reason":null,"scope":null,"mirrored":false,"unmerged_on":null,"muted":[],"erased":false,"position":12,"parent_uid":null,"successors":[],"partial_successors":[],"stated_status":null,"source_uid":null,"origin":{}}');
INSERT INTO "records" VALUES(16,'r1a2abed99a445c43b3e39af53','finding','open',3,NULL,'2026-12-25T06:40:05.028882Z',16,'{"uid":"r1a2abed99a445c43b3e39af53","id":"bug-2","kind":"finding","status":"open","created_at":"2026-12-25T06:40:05.028882Z","updated_at":"2026-12-25T06:40:05.028882Z","title":"Logs keep addresses","text":"","aliases":[],"raw_status":null,"superseded_by":[],"parent":null,"links":[],"retires":[],"tags":[],"severity":"low","fields":{},"actor":{"role":"owner","name":"fixture","session":null,"branch":"main"},"version":1,"missing_from_source":false,"source":null,"status_at":null,"reason":null,"scope":null,"mirrored":false,"unmerged_on":null,"muted":[],"erased":false,"position":16,"parent_uid":null,"successors":[],"partial_successors":[],"stated_status":null,"source_uid":null,"origin":{}}');
INSERT INTO "records" VALUES(17,'r1a2abed99aa876a2a89aeb19e','incident','open',2,NULL,'2026-12-25T06:40:05.034166Z',17,'{"uid":"r1a2abed99aa876a2a89aeb19e","id":"outage-1","kind":"incident","status":"open","created_at":"2026-12-25T06:40:05.034166Z","updated_at":"2026-12-25T06:40:05.034166Z","title":"Checkout was down","text":"","aliases":[],"raw_status":null,"superseded_by":[],"parent":null,"links":[],"retires":[],"tags":[],"severity":null,"fields":{"symptom":"Time-outs"},"actor":{"role":"owner","name":"fixture","session":null,"branch":"main"},"version":1,"missing_from_source":false,"source":null,"status_at":null,"reason":null,"scope":null,"mirrored":false,"unmerged_on":null,"muted":[],"erased":false,"position":17,"parent_uid":null,"successors":[],"partial_successors":[],"stated_status":null,"source_uid":null,"origin":{}}');
INSERT INTO "records" VALUES(18,'r1a2abed99af48afb23e62a3a8','lesson','active',2,NULL,'2026-12-25T06:40:05.039676Z',18,'{"uid":"r1a2abed99af48afb23e62a3a8","id":"lesson-1","kind":"lesson","status":"active","created_at":"2026-12-25T06:40:05.039676Z","updated_at":"2026-12-25T06:40:05.039676Z","title":"Warm the cache first","text":"","aliases":[],"raw_status":null,"superseded_by":[],"parent":null,"links":[],"retires":[],"tags":[],"severity":null,"fields":{"evidence":"outage-1"},"actor":{"role":"owner","name":"fixture","session":null,"branch":"main"},"version":1,"missing_from_source":false,"source":null,"status_at":null,"reason":null,"scope":null,"mirrored":false,"unmerged_on":null,"muted":[],"erased":false,"position":18,"parent_uid":null,"successors":[],"partial_successors":[],"stated_status":null,"source_uid":null,"origin":{}}');
INSERT INTO "records" VALUES(19,'r1a2abed99b45f8ec20fc9b3a3','fact','active',2,NULL,'2026-12-25T06:40:05.043990Z',20,'{"uid":"r1a2abed99b45f8ec20fc9b3a3","id":"fact-1","kind":"fact","status":"active","created_at":"2026-12-25T06:40:05.043990Z","updated_at":"2026-12-25T06:40:05.049206Z","title":"Prices include tax","text":"","aliases":[],"raw_status":null,"superseded_by":[],"parent":null,"links":[],"retires":[],"tags":[],"severity":null,"fields":{},"actor":{"role":"owner","name":"fixture","session":null,"branch":"main"},"version":2,"missing_from_source":false,"source":null,"status_at":null,"reason":null,"scope":null,"mirrored":false,"unmerged_on":null,"muted":["*"],"erased":false,"position":19,"parent_uid":null,"successors":[],"partial_successors":[],"stated_status":null,"source_uid":null,"origin":{}}');
INSERT INTO "records" VALUES(21,'r1a2abed99bdf4846863f05c5c','journal','active',2,NULL,'2026-12-25T06:40:05.053343Z',21,'{"uid":"r1a2abed99bdf4846863f05c5c","id":"note-1","kind":"journal","status":"active","created_at":"2026-12-25T06:40:05.053343Z","updated_at":"2026-12-25T06:40:05.053343Z","title":"Looked at slow pages","text":"","aliases":[],"raw_status":null,"superseded_by":[],"parent":null,"links":[],"retires":[],"tags":[],"severity":null,"fields":{},"actor":{"role":"owner","name":"fixture","session":null,"branch":"main"},"version":1,"missing_from_source":false,"source":null,"status_at":null,"reason":null,"scope":null,"mirrored":false,"unmerged_on":null,"muted":[],"erased":false,"position":21,"parent_uid":null,"successors":[],"partial_successors":[],"stated_status":null,"source_uid":null,"origin":{}}');
INSERT INTO "records" VALUES(22,'r1a2abed99c2f848e4ba8ca82b','fact','active',2,NULL,'2026-12-25T06:40:05.058529Z',23,'{"uid":"r1a2abed99c2f848e4ba8ca82b","id":"fact-2","kind":"fact","status":"active","created_at":"2026-12-25T06:40:05.058529Z","updated_at":"2026-12-25T06:40:05.073290Z","title":"","text":"","aliases":[],"raw_status":null,"superseded_by":[],"parent":null,"links":[],"retires":[],"tags":[],"severity":null,"fields":{},"actor":{"role":"owner","name":"fixture","session":null,"branch":"main"},"version":2,"missing_from_source":false,"source":null,"status_at":null,"reason":null,"scope":null,"mirrored":false,"unmerged_on":null,"muted":[],"erased":true,"position":22,"parent_uid":null,"successors":[],"partial_successors":[],"stated_status":null,"source_uid":null,"origin":{}}');
CREATE TABLE streams (
	uid TEXT NOT NULL, 
	noun TEXT NOT NULL, 
	version INTEGER NOT NULL, 
	state TEXT NOT NULL, 
	PRIMARY KEY (uid)
);
INSERT INTO "streams" VALUES('ledger','ledger',1,'{"ledger_id":"fe726ce84770fdd822cf45560b5b0621"}');
INSERT INTO "streams" VALUES('s163df25b540ba42aee60769bb','source',1,'{"mirrored":true,"path":"."}');
INSERT INTO "streams" VALUES('group:default','delivery',3,'{"group":"default","finding":"r1a2abed9983c932b7756fd719","attempt":1,"until":"2026-12-25T06:45:05.019776Z"}');
CREATE INDEX ix_records_changed ON records (changed);
CREATE INDEX ix_records_source ON records (source);
CREATE INDEX records_by_status ON records (kind, status);
CREATE INDEX aliases_by_number ON aliases (prefix, number);
CREATE INDEX links_by_type ON links (type);
CREATE INDEX ix_streams_noun ON streams (noun);
CREATE INDEX deliveries_in_order ON deliveries (group_name, state, severity_rank, position, due_at);
CREATE INDEX ix_deliveries_token ON deliveries (token);
CREATE TRIGGER events_no_update BEFORE UPDATE ON events WHEN 1
BEGIN SELECT RAISE(ABORT, 'the log is append-only'); END;
CREATE TRIGGER events_no_delete BEFORE DELETE ON events WHEN 1
BEGIN SELECT RAISE(ABORT, 'the log is append-only'); END;
CREATE TRIGGER events_at_the_end BEFORE INSERT ON events WHEN NEW.position IS NOT (SELECT coalesce(max(position), 0) + 1 FROM events)
  OR EXISTS (SELECT 1 FROM events WHERE id = NEW.id)
  OR EXISTS (SELECT 1 FROM events WHERE record = NEW.record AND version = NEW.version)
BEGIN SELECT RAISE(ABORT, 'the log is append-only'); END;
CREATE TRIGGER bodies_no_update BEFORE UPDATE ON bodies WHEN 1
BEGIN SELECT RAISE(ABORT, 'the log is append-only'); END;
CREATE TRIGGER bodies_no_replace BEFORE INSERT ON bodies WHEN EXISTS (SELECT 1 FROM bodies WHERE position = NEW.position)
BEGIN SELECT RAISE(ABORT, 'the log is append-only'); END;
CREATE TRIGGER bodies_only_erased BEFORE DELETE ON bodies WHEN NOT EXISTS (SELECT 1 FROM events own JOIN events later ON later.record = own.record
  WHERE own.position = OLD.position AND later.position > own.position
  AND later.type LIKE '%.erased')
BEGIN SELECT RAISE(ABORT, 'the log is append-only'); END;
COMMIT;
