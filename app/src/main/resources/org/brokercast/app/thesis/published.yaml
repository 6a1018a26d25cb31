# Figures from tables 3.2 to 3.10 and 4.1 to 4.6 of Andreas Wurm, "Predicting the Latency of MQTT Brokers Using
# Deep Learning", TU Graz, 2018. EMQX was called EMQ then.
- broker: emqx
  cap: none
  latencies:
    connect: {count: 53255, minMs: 0.7587, p50Ms: 20.6914, maxMs: 410.8455, meanMs: 34.0358, deviationMs: 38.0782}
    subscribe: {count: 45032, minMs: 0.1726, p50Ms: 0.8031, maxMs: 227.1484, meanMs: 1.8164, deviationMs: 5.5172}
    publish: {count: 51090, minMs: 0.1706, p50Ms: 0.8918, maxMs: 200.9157, meanMs: 2.5094, deviationMs: 7.4279}
    unsubscribe: {count: 47198, minMs: 0.1082, p50Ms: 0.5553, maxMs: 270.9498, meanMs: 1.4148, deviationMs: 4.6294}
    disconnect: {count: 58177, minMs: 0.0536, p50Ms: 0.1911, maxMs: 197.1196, meanMs: 0.8186, deviationMs: 4.1201}
  models:
    linear-raw: {r2: 0.3906, mse: 309.3296}
    linear: {r2: 0.6418, mse: 93.52}
    mlp 11-256-128-64-1: {r2: 0.5439, mse: 231.5091}
    mlp-sequence 11-256-128-64-1, 3 steps: {r2: 0.7448, mse: 124.8604}
    gru 11-256-128-64-1, 3 steps: {r2: 0.7606, mse: 117.1198}
    mlp-sequence 11-12-12-6-6-1, 3 steps: {r2: 0.7339, mse: 130.185}
    mlp-sequence 11-12-12-6-6-1, 6 steps: {r2: 0.6971, mse: 148.9849}
    mlp-sequence 11-12-12-6-6-1, 8 steps: {r2: 0.6902, mse: 157.3421}
- broker: mosquitto
  cap: none
  latencies:
    connect: {count: 50886, minMs: 0.7626, p50Ms: 14.2127, maxMs: 467.1957, meanMs: 27.8185, deviationMs: 34.1847}
    subscribe: {count: 43013, minMs: 0.1496, p50Ms: 1.2263, maxMs: 146.9460, meanMs: 2.5553, deviationMs: 5.1801}
    publish: {count: 48502, minMs: 0.1535, p50Ms: 1.6422, maxMs: 199.6367, meanMs: 3.4399, deviationMs: 7.1008}
    unsubscribe: {count: 44930, minMs: 0.1062, p50Ms: 1.1514, maxMs: 454.3836, meanMs: 2.3789, deviationMs: 5.3354}
    disconnect: {count: 55580, minMs: 0.0541, p50Ms: 0.1682, maxMs: 256.4340, meanMs: 0.6070, deviationMs: 3.3153}
  models:
    linear-raw: {r2: 0.376, mse: 229.1834}
    linear: {r2: 0.6936, mse: 56.6065}
    mlp 11-256-128-64-1: {r2: 0.6465, mse: 129.817}
    mlp-sequence 11-256-128-64-1, 3 steps: {r2: 0.7624, mse: 89.4789}
    gru 11-256-128-64-1, 3 steps: {r2: 0.7915, mse: 78.5293}
- broker: emqx
  cap: 1
  latencies:
    connect: {count: 51918, minMs: 1.9021, maxMs: 5695.4095, meanMs: 1616.1722, deviationMs: 1039.1016}
    subscribe: {count: 43850, minMs: 0.5592, maxMs: 4348.7390, meanMs: 629.3687, deviationMs: 469.2520}
    publish: {count: 49692, minMs: 0.4607, maxMs: 5724.0788, meanMs: 350.7410, deviationMs: 358.5365}
    unsubscribe: {count: 45914, minMs: 0.3242, maxMs: 1577.8925, meanMs: 181.7533, deviationMs: 146.5992}
    disconnect: {count: 56712, minMs: 0.0677, maxMs: 45.2018, meanMs: 0.2443, deviationMs: 1.0011}
  models:
    linear-raw: {r2: 0.6852, mse: 146106.8164}
    linear: {r2: 0.8697, mse: 47924.4792}
    mlp 11-256-128-64-1: {r2: 0.9152, mse: 39348.003}
- broker: emqx
  cap: 5
  latencies:
    connect: {count: 62259, minMs: 1.8080, maxMs: 5090.4812, meanMs: 1448.7444, deviationMs: 839.5920}
    subscribe: {count: 52393, minMs: 0.5436, maxMs: 2808.1109, meanMs: 575.1638, deviationMs: 388.8421}
    publish: {count: 59422, minMs: 0.4954, maxMs: 4996.5954, meanMs: 321.7108, deviationMs: 304.0088}
    unsubscribe: {count: 54587, minMs: 0.3374, maxMs: 1434.2807, meanMs: 164.7632, deviationMs: 121.4869}
    disconnect: {count: 67991, minMs: 0.0658, maxMs: 42.8013, meanMs: 0.2481, deviationMs: 1.0589}
  models:
    linear-raw: {r2: 0.7085, mse: 136517.9478}
    linear: {r2: 0.8631, mse: 52431.6899}
    mlp 11-256-128-64-1: {r2: 0.9141, mse: 40214.0486}
    mlp 11-12-1: {r2: 0.8865, mse: 53133.709}
    mlp 11-12-6-1: {r2: 0.8894, mse: 51799.8317}
    mlp 11-12-12-6-6-1: {r2: 0.9079, mse: 43093.4257}
    mlp 11-64-32-16-1: {r2: 0.911, mse: 41675.5917}
    mlp 11-64-32-16-8-1: {r2: 0.9112, mse: 41579.1678}
    mlp 11-128-64-32-16-8-1: {r2: 0.9133, mse: 40596.8134}
    mlp 11-256-128-64-32-16-8-1: {r2: 0.9168, mse: 38958.4936}
- broker: mosquitto
  cap: 5
  latencies:
    connect: {count: 54555, minMs: 1.1419, maxMs: 3206.6305, meanMs: 185.7904, deviationMs: 122.7880}
    subscribe: {count: 45913, minMs: 0.2374, maxMs: 2180.4905, meanMs: 124.4450, deviationMs: 132.3105}
    publish: {count: 51847, minMs: 0.2340, maxMs: 1875.4681, meanMs: 181.7770, deviationMs: 162.0015}
    unsubscribe: {count: 48191, minMs: 0.2135, maxMs: 2481.9387, meanMs: 127.1247, deviationMs: 143.8745}
    disconnect: {count: 59580, minMs: 0.0750, maxMs: 109.9941, meanMs: 0.4585, deviationMs: 2.1792}
  models: {}
- broker: vernemq
  cap: 5
  latencies:
    connect: {count: 51437, minMs: 2.1347, maxMs: 23151.3111, meanMs: 3130.6190, deviationMs: 2273.1320}
    subscribe: {count: 43313, minMs: 0.6226, maxMs: 10007.3503, meanMs: 588.7484, deviationMs: 314.6931}
    publish: {count: 49594, minMs: 0.5846, maxMs: 27035.3788, meanMs: 384.6339, deviationMs: 864.0394}
    unsubscribe: {count: 46019, minMs: 0.5753, maxMs: 3727.9271, meanMs: 199.0021, deviationMs: 155.8423}
    disconnect: {count: 56228, minMs: 0.0750, maxMs: 174.7420, meanMs: 0.2810, deviationMs: 1.4671}
  models: {}
- broker: emqx
  cap: 10
  latencies:
    connect: {count: 47229, minMs: 1.6730, maxMs: 5222.9173, meanMs: 1415.9095, deviationMs: 879.5023}
    subscribe: {count: 40078, minMs: 0.4159, maxMs: 2694.2412, meanMs: 571.6901, deviationMs: 395.8018}
    publish: {count: 45263, minMs: 0.3496, maxMs: 4885.5129, meanMs: 312.8729, deviationMs: 303.0169}
    unsubscribe: {count: 42065, minMs: 0.3696, maxMs: 1241.0303, meanMs: 165.5091, deviationMs: 127.4656}
    disconnect: {count: 51601, minMs: 0.0755, maxMs: 46.1624, meanMs: 0.2308, deviationMs: 0.8521}
  models:
    linear-raw: {r2: 0.6852, mse: 455975.1158}
    linear: {r2: 0.7526, mse: 181229.1207}
    mlp 11-256-128-64-1: {r2: 0.7737, mse: 243292.5299}
