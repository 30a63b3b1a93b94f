// SPDX-License-Identifier: Apache-2.0
pragma solidity 0.8.30;

import {AboutAgents, IdentityRegistry} from "./AboutAgents.sol";

/// The ERC-8004 reputation registry, for tests.
contract ReputationRegistry is AboutAgents {
    struct Feedback {
        address client;
        uint64 index;
        int128 value;
        uint8 decimals;
        bool revoked;
        string tag1;
        string tag2;
    }

    struct Columns {
        address[] clients;
        uint64[] indexes;
        int128[] values;
        uint8[] decimals;
        string[] tag1s;
        string[] tag2s;
        bool[] revoked;
    }

    struct Response {
        address client;
        uint64 index;
        address responder;
    }

    event NewFeedback(
        uint256 indexed agentId,
        address indexed clientAddress,
        uint64 feedbackIndex,
        int128 value,
        uint8 valueDecimals,
        string indexed indexedTag1,
        string tag1,
        string tag2,
        string endpoint,
        string feedbackURI,
        bytes32 feedbackHash
    );
    event FeedbackRevoked(uint256 indexed agentId, address indexed clientAddress, uint64 indexed feedbackIndex);
    event ResponseAppended(
        uint256 indexed agentId,
        address indexed clientAddress,
        uint64 feedbackIndex,
        address indexed responder,
        string responseURI,
        bytes32 responseHash
    );

    mapping(uint256 agentId => mapping(address client => Feedback[])) private given;
    mapping(uint256 agentId => address[]) private clientsOf;
    mapping(uint256 agentId => Response[]) private responses;

    constructor(IdentityRegistry identityRegistry) AboutAgents(identityRegistry) {}

    function giveFeedback(
        uint256 agentId,
        int128 value,
        uint8 valueDecimals,
        string memory tag1,
        string memory tag2,
        string memory endpoint,
        string memory feedbackURI,
        bytes32 feedbackHash
    ) external {
        require(valueDecimals <= 18, "more than 18 decimals");
        require(-1e38 <= value && value <= 1e38, "value out of range");
        require(!senderControls(agentId), "the owner and operators cannot rate");
        Feedback[] storage list = given[agentId][msg.sender];
        if (list.length == 0) clientsOf[agentId].push(msg.sender);
        uint64 index = uint64(list.length + 1);
        list.push(Feedback(msg.sender, index, value, valueDecimals, false, tag1, tag2));
        emit NewFeedback(
            agentId, msg.sender, index, value, valueDecimals, tag1, tag1, tag2, endpoint, feedbackURI, feedbackHash
        );
    }

    function revokeFeedback(uint256 agentId, uint64 index) external {
        Feedback storage feedback = find(agentId, msg.sender, index);
        require(!feedback.revoked, "already revoked");
        feedback.revoked = true;
        emit FeedbackRevoked(agentId, msg.sender, index);
    }

    function appendResponse(uint256 agentId, address client, uint64 index, string memory uri, bytes32 hash) external {
        find(agentId, client, index);
        responses[agentId].push(Response(client, index, msg.sender));
        emit ResponseAppended(agentId, client, index, msg.sender, uri, hash);
    }

    function getClients(uint256 agentId) external view returns (address[] memory) {
        return clientsOf[agentId];
    }

    function getLastIndex(uint256 agentId, address client) external view returns (uint64) {
        return uint64(given[agentId][client].length);
    }

    function readFeedback(uint256 agentId, address client, uint64 index)
        external
        view
        returns (int128, uint8, string memory, string memory, bool)
    {
        Feedback storage feedback = find(agentId, client, index);
        return (feedback.value, feedback.decimals, feedback.tag1, feedback.tag2, feedback.revoked);
    }

    function readAllFeedback(
        uint256 agentId,
        address[] memory clients,
        string memory tag1,
        string memory tag2,
        bool includeRevoked
    )
        external
        view
        returns (address[] memory, uint64[] memory, int128[] memory, uint8[] memory, string[] memory, string[] memory, bool[] memory)
    {
        (Feedback[] memory rows, uint256 n) = select(agentId, clients, tag1, tag2, includeRevoked);
        Columns memory c = Columns(
            new address[](n), new uint64[](n), new int128[](n), new uint8[](n), new string[](n), new string[](n), new bool[](n)
        );
        for (uint256 i = 0; i < n; i++) {
            c.clients[i] = rows[i].client;
            c.indexes[i] = rows[i].index;
            c.values[i] = rows[i].value;
            c.decimals[i] = rows[i].decimals;
            c.tag1s[i] = rows[i].tag1;
            c.tag2s[i] = rows[i].tag2;
            c.revoked[i] = rows[i].revoked;
        }
        return (c.clients, c.indexes, c.values, c.decimals, c.tag1s, c.tag2s, c.revoked);
    }

    /// The truncated mean of what is not revoked, in the number of decimals that most of it uses.
    function getSummary(uint256 agentId, address[] memory clients, string memory tag1, string memory tag2)
        external
        view
        returns (uint64 count, int128 mean, uint8 decimals)
    {
        require(clients.length > 0, "clientAddresses required");
        (Feedback[] memory rows, uint256 n) = select(agentId, clients, tag1, tag2, false);
        if (n == 0) return (0, 0, 0);
        int256 sum;
        uint256[19] memory uses;
        for (uint256 i = 0; i < n; i++) {
            sum += rows[i].value * int256(10 ** uint256(18 - rows[i].decimals));
            if (++uses[rows[i].decimals] > uses[decimals]) decimals = rows[i].decimals;
        }
        return (uint64(n), int128(sum / int256(n) / int256(10 ** uint256(18 - decimals))), decimals);
    }

    /// The zero address stands for every client, and index 0 for all of a client's feedback.
    function getResponseCount(uint256 agentId, address client, uint64 index, address[] memory responders)
        external
        view
        returns (uint64 count)
    {
        for (uint256 i = 0; i < responses[agentId].length; i++) {
            Response storage response = responses[agentId][i];
            bool asked = client == address(0) || (client == response.client && (index == 0 || index == response.index));
            if (asked && matches(responders, response.responder)) count++;
        }
    }

    function find(uint256 agentId, address client, uint64 index) private view returns (Feedback storage) {
        require(index >= 1 && index <= given[agentId][client].length, "no such feedback");
        return given[agentId][client][index - 1];
    }

    /// The first `n` of `rows` are the matches.
    function select(uint256 agentId, address[] memory clients, string memory tag1, string memory tag2, bool revokedToo)
        private
        view
        returns (Feedback[] memory rows, uint256 n)
    {
        if (clients.length == 0) clients = clientsOf[agentId];
        uint256 most;
        for (uint256 i = 0; i < clients.length; i++) {
            most += given[agentId][clients[i]].length;
        }
        rows = new Feedback[](most);
        for (uint256 i = 0; i < clients.length; i++) {
            Feedback[] storage list = given[agentId][clients[i]];
            for (uint256 j = 0; j < list.length; j++) {
                Feedback memory row = list[j];
                if ((revokedToo || !row.revoked) && matches(tag1, row.tag1) && matches(tag2, row.tag2)) rows[n++] = row;
            }
        }
    }
}
